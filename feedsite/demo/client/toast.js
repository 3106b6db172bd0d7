// Short messages at the bottom of the window.

const SHOWN_MS = 4000;

const element = document.getElementById("toast");
let timer;

export function toast(message) {
  // Showing it again moves it above any dialog that has opened since.
  element.togglePopover(false);
  element.togglePopover(true);
  element.textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => element.togglePopover(false), SHOWN_MS);
}

export function reportingErrors(action) {
  return async (...parameters) => {
    try {
      await action(...parameters);
    } catch (error) {
      toast(error.message);
    }
  };
}
