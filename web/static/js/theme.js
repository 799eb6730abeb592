// A plain script, not a module: it runs before the first paint, so a dark room gets no white flash.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = (chosen) => {
    const automatic = dark.matches ? "dark" : "light";
    document.documentElement.dataset.theme = chosen === "light" || chosen === "dark" ? chosen : automatic;
  };
  let chosen = null;
  try {
    chosen = localStorage.getItem("theme");
  } catch {
    // Storage can be switched off; the device's own theme is then used.
  }
  apply(chosen);
  dark.addEventListener("change", () => apply(chosen));
  window.addEventListener(
    "preference",
    ({ detail }) => detail.name === "theme" && apply((chosen = detail.value)),
  );
}
