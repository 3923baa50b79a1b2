// An element's text, if the game shows it. A crop to the canvas does not count as hiding.
/** @param {string} selector */
export const shownText = (selector) => {
  const element = document.querySelector(selector);
  const visibilityProperty = getComputedStyle(document.body).visibility === "visible";
  const isShown = element?.checkVisibility({ opacityProperty: true, visibilityProperty });
  return isShown && !element?.closest('[style*="visibility: hidden"]') ? element?.textContent : undefined;
};
