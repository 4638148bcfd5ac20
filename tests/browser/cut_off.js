// The stage's texts that cannot be read whole: clipped by a box that does not scroll, or wider than their menu.
() => {
  const stage = document.querySelector(".stage");
  const cut = [];
  const isClipped = (rect, element) => {
    for (let box = element; box !== stage.parentElement; box = box.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(box);
      const frame = box.getBoundingClientRect();
      if (overflowX === "auto" || overflowY === "auto") return false;
      if (overflowX !== "visible" && (rect.left < frame.left - 1 || rect.right > frame.right + 1)) return true;
      const slack = rect.height / 4; // a line's box is taller than its letters
      if (overflowY !== "visible" && (rect.top < frame.top - slack || rect.bottom > frame.bottom + slack)) return true;
    }
    return rect.left < -1 || rect.right > innerWidth + 1;
  };
  const texts = document.createTreeWalker(stage, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || !element.checkVisibility() || element.closest("select, svg")) continue;
    const row = element.closest(".presets"); // its buttons that do not fit wrap out of sight, and are in the menu
    if (row && element.getBoundingClientRect().top >= row.getBoundingClientRect().bottom) continue;
    const range = document.createRange();
    range.selectNode(node);
    if ([...range.getClientRects()].some((rect) => isClipped(rect, element))) cut.push(node.data);
  }
  const pen = document.createElement("canvas").getContext("2d");
  for (const box of stage.querySelectorAll("select, input[type=text]")) {
    if (!box.checkVisibility() || box.matches(".header > select")) continue;
    const style = getComputedStyle(box);
    const text = box.selectedOptions?.[0]?.text ?? box.value;
    const arrow = box.matches("select") ? 14 : 0;
    pen.font = style.font;
    const room = box.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - arrow;
    if (pen.measureText(text).width > room + 1) cut.push(text);
  }
  return cut;
};
