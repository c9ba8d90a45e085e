// The URL holds the protocol and the current section, so that a copied address shows the same view.
// Each history entry also holds the scroll position and the open <details>, for Back, Forward and reload.
const switches = [...document.querySelectorAll("input[name=protocol]")];
const allDetails = [...document.querySelectorAll("details")];
const anchors = [...document.querySelectorAll("h1, h2, h3, .claim, details, .overview, nav")];
const SWITCH_HEIGHT = 64;
history.scrollRestoration = "manual";

function getScrollAnchor() {
  // The last visible element that starts above the top of the view.
  let index = 0;
  anchors.forEach((element, candidate) => {
    if (element.checkVisibility() && element.getBoundingClientRect().top <= SWITCH_HEIGHT + 1) index = candidate;
  });
  return { index, top: anchors[index].getBoundingClientRect().top };
}

function restoreScrollAnchor({ index, top }) {
  scrollBy(0, anchors[index].getBoundingClientRect().top - top);
}

function saveView(url = location.href) {
  const open = allDetails.flatMap((details, index) => (details.open ? [index] : []));
  history.replaceState({ open, anchor: getScrollAnchor() }, "", url);
}

function revealTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!target) return;
  for (let element = target; element; element = element.parentElement) {
    if (element.tagName === "DETAILS") element.open = true;
  }
  target.scrollIntoView();
}

let currentSwitch;

function restoreView() {
  const requested = new URLSearchParams(location.search).get("protocol");
  currentSwitch = switches.find((input) => [input.dataset.slug, input.value].includes(requested)) ?? switches[0];
  if (currentSwitch) currentSwitch.checked = true;
  const view = history.state;
  if (view && view.anchor.index < anchors.length) {
    allDetails.forEach((details, index) => (details.open = view.open.includes(index)));
    restoreScrollAnchor(view.anchor);
  } else {
    revealTarget();
  }
}

for (const input of switches) {
  input.addEventListener("change", () => {
    // CSS has already switched the content, so measure the position with the previous protocol.
    currentSwitch.checked = true;
    const anchor = getScrollAnchor();
    currentSwitch = input;
    input.checked = true;
    restoreScrollAnchor(anchor);
    saveView(`?protocol=${input.dataset.slug}${location.hash}`);
  });
}

addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a[href^='#']");
  const dataset = event.target.closest("details.dataset > summary")?.parentElement;
  if (link) {
    event.preventDefault();
    saveView();
    history.pushState(null, "", link.hash);
    revealTarget();
    saveView();
    const target = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
  } else if (dataset) {
    event.preventDefault();
    dataset.open = !dataset.open;
    const hash = dataset.open ? `#${dataset.id}` : `#${dataset.closest("section").id}-data`;
    saveView(`${location.search}${hash}`);
  }
});

let saveTimer;
let openBeforePrint = null;

function scheduleSave() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(() => openBeforePrint || saveView(), 100);
}

addEventListener("scroll", scheduleSave);
addEventListener("toggle", scheduleSave, true);
addEventListener("beforeunload", () => saveView());
addEventListener("popstate", restoreView);
addEventListener("load", restoreView); // images have their sizes by then
restoreView();

addEventListener("beforeprint", () => {
  openBeforePrint ??= allDetails.map((details) => details.open);
  for (const details of allDetails) details.open ||= !details.matches(".dataset");
});
addEventListener("afterprint", () => {
  openBeforePrint?.forEach((isOpen, index) => (allDetails[index].open = isOpen));
  openBeforePrint = null;
});
