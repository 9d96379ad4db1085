// Searching and unfolding the calls.

function startCalls(list) {
  const search = byId("call-search");
  const kind = byId("call-kind");
  const unfold = byId("unfold");
  const calls = [...list.querySelectorAll("details")].map((element) => ({ element, text: element.textContent.toLowerCase() }));

  const filter = () => {
    let shown = 0;
    for (const { element, text } of calls) {
      element.hidden = !matchesAll(text, search.value) || (kind.value !== "" && !element.classList.contains(kind.value));
      if (!element.hidden) shown++;
    }
    list.classList.toggle("filtered", shown < calls.length);
    byId("call-count").textContent = (shown < calls.length ? `${shown} of ` : "") + plural(calls.length, "call");
  };
  search.addEventListener("input", filter);
  kind.addEventListener("input", filter);
  filter();

  let open = false;
  unfold.addEventListener("click", () => {
    open = !open;
    for (const { element } of calls) element.open = open;
    unfold.textContent = open ? "Fold all" : "Unfold all";
  });

  followLinks((target) => {
    if (!list.contains(target)) return;
    if (target.offsetParent === null) {
      search.value = kind.value = "";
      filter();
    }
    target.open = true;
    target.scrollIntoView();
    target.querySelector("summary")?.focus({ preventScroll: true });
  });
}

if (byId("call-list")) startCalls(byId("call-list"));
