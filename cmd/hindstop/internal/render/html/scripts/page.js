// What every page does. The scripts of a page are joined into one module, this one first.

const byId = (id) => document.getElementById(id);

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// followLinks calls reveal with the element that the address names, now and after every link.
function followLinks(reveal) {
  const follow = (hash) => {
    const target = byId(hash.slice(1));
    if (target) reveal(target);
  };
  follow(location.hash);
  addEventListener("hashchange", () => follow(location.hash));
  // A link to the present address changes no hash, but its target may have been folded or filtered since.
  addEventListener("click", (event) => {
    if (event.target.closest("a")?.getAttribute("href") === location.hash) follow(location.hash);
  });
}

// matchesAll reports whether text, in lower case, holds every word of the query.
const matchesAll = (text, query) => query.toLowerCase().split(/\s+/).every((word) => text.includes(word));

// copyOnClick copies an element's text, or selects it where the browser allows no copying.
function copyOnClick(button, source) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      source.closest("details")?.setAttribute("open", "");
      getSelection().selectAllChildren(source);
      button.textContent = "Selected: now copy";
    }
    setTimeout(() => (button.textContent = label), 2000);
  });
}

document.documentElement.classList.add("has-script");
