// What is wrong with the screen as it is laid out, in words.
() => {
  const faults = [], root = document.querySelector("dialog[open]") || document.body;
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest(".unseen, svg, option");
  const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);
  // A bar that sticks to the screen lies over whatever scrolls beneath it.
  const layerOf = (element) => ancestors(element).find((each) => /sticky|fixed/.test(getComputedStyle(each).position));
  const shared = (one, other) => ({
    left: Math.max(one.left, other.left), right: Math.min(one.right, other.right),
    top: Math.max(one.top, other.top), bottom: Math.min(one.bottom, other.bottom),
  });
  const clipped = (box, element) => ancestors(element)
    .filter((each) => getComputedStyle(each).overflow !== "visible")
    .reduce((left, each) => shared(left, each.getBoundingClientRect()), box);
  const boxesOf = (node, start, end) => {
    const range = document.createRange();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((box) => box.width > 0);
  };

  if (document.documentElement.scrollWidth > innerWidth) faults.push("it scrolls sideways");
  const lines = [], walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const element = node.parentElement, words = node.data.trim().slice(0, 30);
    if (!words || !isShown(element)) continue;
    for (const number of node.data.matchAll(/(?<![\w-])[−+-]?\d+(,\d{3})*/g)) {
      const boxes = boxesOf(node, number.index, number.index + number[0].length);
      if (boxes.some((box) => box.top > boxes[0].top + 2)) faults.push(`${number[0]} breaks in "${words}"`);
    }
    const button = element.closest("button, .button")?.getBoundingClientRect();
    for (const whole of boxesOf(node, 0, node.length)) {
      // A line's box is taller than its letters.
      const ink = { left: whole.left, right: whole.right, top: whole.top + whole.height / 4, bottom: whole.bottom - whole.height / 4 };
      const box = clipped(ink, element);
      if (box.right <= box.left || box.bottom <= box.top) continue;
      if (button && (box.left < button.left - 1 || box.right > button.right + 1)) faults.push(`"${words}" spills from its button`);
      lines.push({ node, box, words, layer: layerOf(element) });
    }
  }
  const controls = [...root.querySelectorAll("button, .button, select, input:not([type=checkbox], [type=radio], [type=file])")]
    .filter(isShown)
    .map((each) => ({ node: each, box: clipped(each.getBoundingClientRect(), each.parentElement), words: each.textContent.trim().slice(0, 30), layer: layerOf(each) }));
  for (const things of [lines, controls]) {
    things.forEach((one, place) => things.slice(place + 1).forEach((other) => {
      const both = shared(one.box, other.box);
      const isApart = one.node === other.node || one.layer !== other.layer;
      if (!isApart && both.right - both.left > 2 && both.bottom - both.top > 2) faults.push(`"${one.words}" overlaps "${other.words}"`);
    }));
  }

  const main = [...root.querySelectorAll(".main")].find(isShown);
  if (main) {
    const { left, right, top, bottom } = main.getBoundingClientRect();
    const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    if (top < 0 || bottom > innerHeight + 1 || !main.contains(onTop)) faults.push(`"${main.textContent.trim()}" is out of view`);
  }
  return [...new Set(faults)];
}
