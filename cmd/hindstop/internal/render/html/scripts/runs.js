// Sorting, filtering and opening the runs of a batch.

const FIRST_ROWS = 25;
const MORE_ROWS = 200;

function readRun(body) {
  const cells = [...body.rows[0].cells];
  return {
    body,
    cells,
    text: cells.map((cell) => cell.textContent).join(" ").toLowerCase(),
    link: cells[0].querySelector("a"),
    marks: [],
  };
}

// comparer sorts by one column. Spend in different units cannot be compared, so each unit stays together.
function comparer(header, direction) {
  const column = header.cellIndex;
  const collator = new Intl.Collator("en", { numeric: true });
  const byText = (a, b) => direction * collator.compare(a.cells[column].textContent, b.cells[column].textContent);
  const byNumber = (a, b) => direction * (a.cells[column].dataset.key - b.cells[column].dataset.key);
  const bySpend = (a, b) => a.body.dataset.unit - b.body.dataset.unit || byNumber(a, b);
  return { number: byNumber, spend: bySpend }[header.dataset.by] ?? byText;
}

function makeSortable(table, sort) {
  const headers = [...table.tHead.rows[0].cells];
  for (const header of headers) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const descending = header.ariaSort ? header.ariaSort === "ascending" : "by" in header.dataset;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = descending ? "descending" : "ascending";
      sort(comparer(header, descending ? -1 : 1));
    });
  }
}

function setOpen(run, open) {
  run.body.classList.toggle("open", open);
  run.link?.setAttribute("aria-expanded", open);
}

function startRuns(table) {
  const filters = ["run-search", "run-verdict", "run-reason"].map(byId);
  const [search, verdict, reason] = filters;
  const runs = [...table.tBodies].map(readRun);
  const runsByLink = new Map(runs.map((run) => [`#${run.body.id}`, run]));
  for (const mark of document.querySelectorAll("#chart a")) runsByLink.get(mark.getAttribute("href")).marks.push(mark);
  let room = FIRST_ROWS;

  const show = () => {
    let matching = 0;
    for (const { body, text, marks } of runs) {
      const allows = (select, value) => select.value === "" || select.value === value;
      body.hidden = !(matchesAll(text, search.value) && allows(verdict, body.dataset.verdict) && allows(reason, body.dataset.reason));
      if (!body.hidden) body.classList.toggle("later", ++matching > room && !body.classList.contains("open"));
      for (const mark of marks) mark.classList.toggle("faded", body.hidden);
    }
    const count = (matching < runs.length ? `${matching} of ` : "") + plural(runs.length, "run");
    byId("run-count").textContent = matching > room ? `The first ${room} of ${count}` : count;
    byId("more-runs").hidden = matching <= room;
  };
  for (const filter of filters) filter.addEventListener("input", show);
  byId("more-runs").addEventListener("click", () => {
    room += MORE_ROWS;
    show();
  });
  makeSortable(table, (compare) => {
    table.append(...runs.sort(compare).map((run) => run.body));
    show();
  });
  for (const run of runs) {
    setOpen(run, false);
    run.link?.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation();
      setOpen(run, !run.body.classList.contains("open"));
    });
  }
  show();

  followLinks((target) => {
    const run = runsByLink.get(`#${target.id}`);
    if (!run) return;
    if (target.hidden) for (const filter of filters) filter.value = "";
    setOpen(run, true);
    show();
    target.scrollIntoView();
  });
}

if (byId("run-table")) startRuns(byId("run-table"));
