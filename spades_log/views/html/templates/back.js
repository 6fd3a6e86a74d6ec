// Back, on a page of its own: to wherever one came from. A link's own address is for when there is no such place.
// Each place in the history knows how far into the page it is, and whether another of our pages is behind it.
"use strict";
let visit = history.state?.visit ?? { depth: 0, hasAPageBehind: document.referrer.startsWith(`${location.origin}/`) && history.length > 1 };
history.replaceState({ visit }, "");

function addToHistory(address) {
  visit = { ...visit, depth: visit.depth + 1 };
  history.pushState({ visit }, "", address);
}

// A link within the page makes a place that has no state yet.
addEventListener("popstate", () => {
  visit = history.state?.visit ?? { ...visit, depth: visit.depth + 1 };
  history.replaceState({ visit }, "");
});

addEventListener("click", (event) => {
  const link = event.target.closest("a.back");
  if (!link) return;
  const staysInThePage = link.getAttribute("href").startsWith("#");
  if (staysInThePage ? visit.depth === 0 : !visit.hasAPageBehind) return;
  event.preventDefault();
  history.go(staysInThePage ? -1 : -visit.depth - 1);
});
