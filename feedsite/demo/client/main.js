// Starts the app. It has no static import, so that it can report a file that did not load.

try {
  const { start } = await import("./app.js");
  await start();
} catch (error) {
  console.warn(error);
  document.getElementById("loading").textContent =
    "The demo could not be loaded. Check that it is still running.";
  const reload = document.getElementById("reload");
  reload.classList.add("failed");
  reload.addEventListener("click", (event) => {
    event.preventDefault();
    location.reload();
  });
}
