// A page follows the system's light or dark setting until the reader chooses. The browser keeps
// that choice, if it lets a page keep anything.

const THEME_KEY = "heaplab theme";

/**
 * A browser that blocks site data throws on any use of the storage. The page works on without it.
 * @param {function(Storage): *} use
 * @returns {*} what `use` returns, or null
 */
export function withStorage(use) {
  try {
    return use(localStorage);
  } catch (refusal) {
    return null;
  }
}

/**
 * @param {HTMLElement} button switches between the two
 * @returns {void}
 */
export function startTheme(button) {
  const root = document.documentElement;
  root.dataset.theme = withStorage(storage => storage.getItem(THEME_KEY)) || "";
  button.addEventListener("click", () => {
    root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
    withStorage(storage => storage.setItem(THEME_KEY, root.dataset.theme));
  });
}
