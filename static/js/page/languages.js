// Inlined at the end of each hosted page: the switch between languages, and the offer of another.
import { sameQuery } from "./route.js";

const KEY = "gibbon.language"; // the reader has chosen, so nothing more is offered
const menu = document.querySelector(".languages");
const links = [...menu.querySelectorAll("a")];
const offer = document.getElementById("other-language");

/** The panel or chapter that the reader is at. Their ids are the same in every language. */
function place() {
  const marks = [...document.querySelectorAll("main section[id], main .widget > h3[id]")];
  const passed = marks.filter((mark) => mark.offsetParent && mark.getBoundingClientRect().top < innerHeight / 2);
  return scrollY && passed.length ? `#${passed.at(-1).id}` : location.hash;
}

function aim({ currentTarget: link }) {
  Object.assign(link, { search: sameQuery(), hash: place() });
}

function listenTo(link) {
  for (const type of ["pointerdown", "focus", "click"]) link.addEventListener(type, aim);
  link.addEventListener("click", () => gibbonStorage.write(KEY, link.hreflang));
}

links.forEach(listenTo);
addEventListener("click", ({ target }) => menu.contains(target) || (menu.open = false));
menu.addEventListener("keydown", ({ key }) => key === "Escape" && ((menu.open = false), menu.firstElementChild.focus()));

const base = (tag) => tag.toLowerCase().split(/[-_]/)[0];
const preferred = navigator.languages.map((tag) => links.find((link) => base(link.hreflang) === base(tag))).find(Boolean);
const asked = "embed" in document.documentElement.dataset || gibbonStorage.read(KEY);
if (offer && preferred && !preferred.hasAttribute("aria-current") && !asked) {
  const [link, dismiss] = offer.querySelectorAll("a, button");
  const { href, hreflang, lang, dataset } = preferred;
  listenTo(Object.assign(link, { href, hreflang, lang, textContent: dataset.invitation }));
  dismiss.onclick = () => ((offer.hidden = true), gibbonStorage.write(KEY, document.documentElement.lang));
  offer.hidden = false;
  const from = scrollY; // a reader who reads on has answered
  addEventListener("scroll", () => Math.abs(scrollY - from) > innerHeight && (offer.hidden = true), { passive: true });
}
