// Pixels and long texts stay on this side: each crossing into the page's Python costs time.
const SVG = "http://www.w3.org/2000/svg";
const FONT = /url\(([^)]+\.woff2)\)/;

export function draw(canvas, bytes, start, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  // Kept on the element, so that an export never has to read the canvas back.
  canvas.pixels = new ImageData(bytes.subarray(start, start + 4 * width * height), width, height);
  canvas.getContext("2d").putImageData(canvas.pixels, 0, 0);
}

const nextTask = () => new Promise((go) => setTimeout(go));

const dataURL = (parts, type) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(new Blob(parts, { type }));
  });

/** The page's style sheet. An SVG image may load nothing, so the fonts go inside it. */
export async function stylesWithFonts() {
  const parts = document.getElementById("styles").textContent.split(FONT);
  const inlined = async (address) => `url(${await dataURL([await (await fetch(address)).blob()], "font/woff2")})`;
  return new Blob(await Promise.all(parts.map((part, index) => (index % 2 ? inlined(part) : part))));
}

/** The browser lays out an element inside an SVG image, which a canvas can take. */
export async function photograph(element, styles, sharpness) {
  document.body.append(element);
  const { offsetWidth: width, offsetHeight: height } = element;
  element.remove();
  const { fontSize } = getComputedStyle(document.documentElement);
  const svg = [
    `<svg xmlns="${SVG}" width="${width}" height="${height}" style="font-size:${fontSize}">`,
    ...["<style><![CDATA[", styles, "]]></style>"],
    `<foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(element)}</foreignObject></svg>`,
  ];
  const image = Object.assign(new Image(), { src: await dataURL(svg, "image/svg+xml") });
  await image.decode();
  await nextTask();
  const canvas = Object.assign(document.createElement("canvas"), { width: width * sharpness, height: height * sharpness });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  await nextTask();
  return new Promise((resolve) => canvas.toBlob(resolve));
}
