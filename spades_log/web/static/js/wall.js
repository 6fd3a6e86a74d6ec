// Tonight on a wall, where nobody can scroll: each part gets the largest type that fits.
const LARGEST_TYPE = 6, SMALLEST_TYPE = 1.8, TYPE_STEP = 0.2;
// A name longer than this may be cut short, so that it does not shrink everyone's.
const NAME_THAT_FITS = 12;
const wall = matchMedia("(min-width: 56rem)");

function fitToWall() {
  for (const part of screen.querySelectorAll("[data-fit]")) {
    part.style.fontSize = "";
    if (!wall.matches) continue;
    const names = [...part.querySelectorAll("tbody .name")].filter((name) => name.textContent.length <= NAME_THAT_FITS);
    const boxes = [...part.querySelectorAll(".side-row, td"), ...names];
    const overflows = () => part.scrollHeight > part.clientHeight || boxes.some((box) => box.scrollWidth > box.clientWidth);
    for (let size = LARGEST_TYPE; size >= SMALLEST_TYPE; size -= TYPE_STEP) {
      part.style.fontSize = `${size}vh`;
      if (!overflows()) break;
    }
  }
}

new MutationObserver(fitToWall).observe(screen, { childList: true });
addEventListener("resize", fitToWall);
