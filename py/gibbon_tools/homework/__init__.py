"""The teacher's side of the homework: notebooks, the assignment build, and marking a class."""
