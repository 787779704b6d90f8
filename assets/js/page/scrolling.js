/** Where the page is one column, scrolling to what the user has just asked for. */

const ONE_COLUMN = "(max-width: 1099px)";

/**
 * Returns a function that puts an element at the top of the screen. It does so again when the run
 * arrives, since the notes above have then changed. An `error` that is off the top scrolls back.
 */
export function scrolling({ cursor, element: stepper }, error) {
  let awaited = null;
  const scrollTo = (element) => matchMedia(ONE_COLUMN).matches && element.scrollIntoView();
  cursor.watchRun(() =>
    awaited && requestAnimationFrame(() => {
      if (awaited) scrollTo(awaited);
      awaited = null;
    })
  );
  new MutationObserver(() => {
    if (!error.firstChild) return;
    const isTyping = !awaited && document.activeElement.matches("textarea, input[type=text]");
    awaited = null;
    if (!isTyping && error.getBoundingClientRect().top < 0) scrollTo(error);
  }).observe(error, { childList: true });
  return (element) => {
    scrollTo(element);
    awaited = element;
    // If nothing had to be traced, the next run is not this one.
    requestAnimationFrame(() => stepper.dataset.status === "current" && (awaited = null));
  };
}
