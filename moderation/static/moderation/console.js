document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-select-all]")) return;
  for (const box of target.form.querySelectorAll("tbody [type=checkbox]")) {
    box.checked = target.checked;
  }
});

// The server refuses a click that comes just as a screen opens, and the second of two submits.
// Pausing the buttons spares the moderator those refusals.
const form = document.getElementById("decision");
const buttons = document.querySelectorAll("button[name=verb]");
const SUBMIT_PAUSE_SECONDS = 10;
let timer;

function pause(seconds) {
  const mark = (isPaused) => {
    for (const button of buttons) button.setAttribute("aria-disabled", isPaused);
  };
  mark(true);
  clearTimeout(timer);
  timer = setTimeout(() => mark(false), seconds * 1000);
}

if (form) {
  pause(Number(form.dataset.pause));
  for (const button of buttons) {
    button.addEventListener("click", (event) => {
      if (button.getAttribute("aria-disabled") === "true") event.preventDefault();
    });
  }
  form.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
    else pause(SUBMIT_PAUSE_SECONDS);
  });
}
