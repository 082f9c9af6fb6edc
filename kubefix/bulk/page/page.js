"use strict";
// Text from repositories only ever becomes a text node.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const form = byId("filters");
const FIXED = report.dry_run ? "Fixable" : "Fixed";
const STATUSES = {
  "ready": ["Ready", "Nothing to change"],
  "fixed": [FIXED, report.dry_run ? "The patch fixes everything" : "The branch fixes everything"],
  "needs-person": ["Needs a person", "Something is left to decide"],
  "failed": ["Failed", "Could not be read or pushed"],
};
const URGENCY = ["failed", "needs-person", "fixed", "ready"];
const FINDING_FILTERS = ["rule", "class", "removed_in", "add_on"];
const DIFF_LINES = { "+": "added", "-": "removed", "@": "muted", "\\": "muted" };
const FINDINGS_AT_ONCE = 100;
const RULES_IN_CHART = 7;
const toggles = [];

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children.flat()) if (child || child === 0) node.append(child);
  return node;
}

const count = (number, one, many) => `${number} ${number === 1 ? one : many}`;
const repositories = (number) => count(number, "repository", "repositories");
const total = (tally) => tally.fixed + tally.left;
const chosen = (name) => form.elements[name].value;
const visible = (text) => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`);

const sentence = (key) => visible(key[0].toUpperCase() + key.slice(1).replaceAll("_", " "));
const runs = (repository) => (repository.summary?.releases ?? []).map((found) => `${found.project} ${found.release}`);

function notRead({ summary }) {
  const all = { failed_repositories: summary ? 0 : 1, unreadable_files: summary?.unreadable, ...summary?.skipped };
  return Object.fromEntries(Object.entries(all).filter(([, number]) => number));
}

const prose = (text) => visible(text).split(/`([^`]+)`/).map((words, index) => (index % 2 ? make("code", "", words) : words));

// A tile or a bar that switches one filter on and off.
function toggle(className, name, value, ...children) {
  const button = make("button", className, ...children);
  button.addEventListener("click", () => {
    form.elements[name].value = chosen(name) === value ? "" : value;
    applyFilters();
  });
  toggles.push({ button, name, value });
  return button;
}

function part(className, size) {
  const node = make("span", `part ${className}`);
  node.style.flexGrow = size;
  return size ? node : "";
}

function bar(tally, dimension, length) {
  const node = make("span", "bar", part("fixed", tally.fixed), part("needs-person", tally.left));
  node.style[dimension] = length;
  return node;
}

function described(node, name, tally) {
  node.title = `${name}: ${tally.fixed} ${FIXED.toLowerCase()}, ${tally.left} left, in ${repositories(tally.repositories)}`;
  node.setAttribute("aria-label", node.title);
  return node;
}

function drawOverview() {
  const { statuses } = report.summary;
  const all = repositories(report.repositories.length);
  const shard = report.shard ? ` Shard ${report.shard.number} of ${report.shard.of}.` : "";
  byId("headline").textContent = `${statuses.ready + statuses.fixed} of ${all} ready or ${FIXED.toLowerCase()}`;
  byId("about").textContent = `Target: ${report.target}.${report.dry_run ? " Dry run: no branch was made." : ""}${shard}`;
  byId("fixed-key").textContent = byId("fixed-heading").textContent = FIXED;
  for (const [status, [label, meaning]] of Object.entries(STATUSES)) {
    const lines = [make("span", "key", label), make("strong", "", statuses[status]), make("span", "muted", meaning)];
    byId("share").append(part(status, statuses[status]));
    byId("statuses").append(toggle(`tile ${status}`, "status", status, lines));
  }
}

function drawChart(id, tallies, whenEmpty, draw) {
  const most = Math.max(...tallies.map(([, tally]) => total(tally)));
  byId(id).append(...tallies.map(([name, tally]) => described(draw(name, tally, total(tally) / most), name, tally)));
  if (!tallies.length) byId(id).append(make("p", "empty muted", whenEmpty));
}

function releaseColumn(release, tally, share) {
  const plot = make("span", "plot", make("span", "", total(tally)), bar(tally, "height", `${Math.max(7, 130 * share)}px`));
  const where = make("small", "muted", count(tally.repositories, "repo", "repos"));
  return toggle("column", "removed_in", release, plot, make("strong", "", release), where);
}

function ruleRow(rule, tally, share) {
  const length = bar(tally, "width", `${100 * share}%`);
  return toggle("rule", "rule", rule, make("code", "", rule), length, make("span", "number", total(tally)));
}

function drawAddOns() {
  const addOns = Object.entries(report.summary.add_ons);
  const most = Math.max(...addOns.map(([, tally]) => total(tally)));
  for (const [name, tally] of addOns) {
    const label = make("code", "", visible(name));
    const counts = [label, bar(tally, "width", `${(100 * total(tally)) / most}%`), make("span", "number", total(tally))];
    const head = total(tally) ? described(toggle("rule", "add_on", name, counts), name, tally) : make("p", "rule", label);
    const chips = Object.entries(tally.releases).map(([release, number]) => {
      const chip = toggle("chip", "runs", `${name} ${release}`, make("strong", "", visible(release)), ` × ${number}`);
      chip.setAttribute("aria-label", `${name} ${release}, in ${repositories(number)}`);
      return chip;
    });
    byId("add-ons").append(make("div", "add-on", head, make("div", "chips muted", chips.length ? chips : "No release found")));
  }
  if (!addOns.length) byId("add-ons").append(make("p", "empty muted", "No add-on was found."));
}

function drawNotRead() {
  const kinds = Object.entries(report.summary.not_read);
  for (const [kind, unread] of kinds) {
    const place = kind !== "failed_repositories" && make("span", "muted", ` in ${count(unread.repositories, "repo", "repos")}`);
    const number = make("span", "number", make("strong", "", unread.count), place);
    byId("not-read").append(toggle("unread", "not_read", kind, make("span", "", sentence(kind)), number));
    form.elements.not_read.add(new Option(sentence(kind), kind));
  }
  if (!kinds.length) byId("not-read").append(make("p", "empty muted", "Everything was read."));
}

function fillFilters() {
  const findings = report.repositories.flatMap((repository) => repository.findings);
  const values = (key) => (key === "runs" ? report.repositories.flatMap(runs) : findings.map((finding) => finding[key]));
  for (const [status, [label]] of Object.entries(STATUSES)) form.elements.status.add(new Option(label, status));
  for (const key of [...FINDING_FILTERS, "runs"]) {
    const sorted = [...new Set(values(key).filter(Boolean))].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    for (const value of sorted) form.elements[key].add(new Option(visible(value), value));
  }
}

function where(repository) {
  if (/^https?:\/\//.test(repository.request ?? "")) {
    return Object.assign(make("a", "", repository.request), { href: repository.request, rel: "noreferrer" });
  }
  const place = repository.pushed ? ", pushed" : repository.clone ? ` in ${repository.clone}` : "";
  return visible(repository.branch ? repository.branch + place : repository.patch ?? "");
}

function findingRow(finding) {
  const fixed = finding.class === "unsafe" ? `${FIXED}, unsafe` : FIXED;
  const label = finding.fixed ? fixed : finding.class[0].toUpperCase() + finding.class.slice(1);
  const tone = finding.fixed && finding.class === "safe" ? "fixed" : finding.class;
  const place = make("p", "place muted", make("code", "", visible(`${finding.path}:${finding.line}`)), make("code", "", finding.rule));
  const message = make("p", "", finding.object && make("strong", "", visible(`${finding.object}: `)), prose(finding.message));
  const offer = finding.class === "unsafe" && !finding.fixed && `To apply the fix, pass \`--unsafe-rule ${finding.rule}\`.`;
  const advice = [finding.next_step, offer].filter(Boolean).join(" ");
  const nextStep = advice && make("p", "muted", "Next: ", prose(advice));
  return make("div", "finding", make("span", `pill ${tone}`, label), make("div", "", place, message, nextStep));
}

function findingRows(findings) {
  const rest = findings.slice(FINDINGS_AT_ONCE);
  const more = make("button", "more", `Show more (${rest.length} to go)`);
  more.addEventListener("click", () => {
    const following = findingRows(rest);
    more.replaceWith(...following);
    Object.assign(following[0], { tabIndex: -1 }).focus();  // or the keyboard would start again at the top
  });
  return [...findings.slice(0, FINDINGS_AT_ONCE).map(findingRow), ...(rest.length ? [more] : [])];
}

function fileDiffs(diff) {
  const files = diff.split(/^diff --git /m).slice(1);
  return files.map((file) => {
    const lines = file.replace(/\n$/, "").split("\n");
    const names = lines[0].slice(0, (lines[0].length - 1) / 2);
    const change = /^(new|deleted) file/.exec(lines[1])?.[0];
    const title = make("summary", "", make("code", "", names.replace(/^("?)a\//, "$1")), change && ` (${change})`);
    const hunks = lines.slice(lines.findIndex((line) => line.startsWith("@@")));
    const text = make("pre", "", hunks.map((line) => make("span", DIFF_LINES[line[0]] ?? "", line)));
    text.tabIndex = 0;  // to scroll it by keyboard
    return Object.assign(make("details", "diff", title, text), { open: files.length <= 3 });
  });
}

function inside(repository, findings) {
  const { summary } = repository;
  const isLeft = (finding) => !finding.fixed && finding.class !== "note";
  const about = summary && `Read ${count(summary.files, "file", "files")} on ${visible(repository.default_branch)} ` +
    `at ${repository.base.slice(0, 10)}. Target: ${summary.target}. ` +
    (summary.set_aside ? `Set aside: ${summary.set_aside}. ` : "");
  const unread = summary ? Object.entries(notRead(repository)).map(([kind, number]) => `${sentence(kind)}: ${number}.`) : [];
  const releases = (summary?.releases ?? []).map((found) => make(
    "p", "found", "Runs ", make("strong", "", visible(`${found.project} ${found.release}`)), ", by ",
    make("code", "", visible(`${found.path}:${found.line}`)), found.oldest_of_several && ", the oldest of several", ".",
  ));
  return make(
    "div", "inside",
    repository.problem && make("p", `problem ${repository.status}`, visible(repository.problem)),
    about && make("p", "muted", about, where(repository) && "Changes: ", where(repository)),
    releases,
    unread.length > 0 && make("p", "missed", make("strong", "", "Not read. "), unread.join(" ")),
    findingRows([...findings.filter(isLeft), ...findings.filter((finding) => !isLeft(finding))]),
    fileDiffs(repository.diff),
  );
}

function matching(repository) {
  const wanted = FINDING_FILTERS.map((key) => [key, chosen(key)]).filter(([, value]) => value);
  return repository.findings.filter((finding) => wanted.every(([key, value]) => finding[key] === value));
}

// Its inside is built when it opens, which keeps a large fleet quick.
function repositoryRow(repository) {
  const { summary, status } = repository;
  const heading = make(
    "summary", "row",
    make("span", "name", visible(repository.name)),
    make("span", `pill ${status}`, STATUSES[status][0]),
    make("span", "number", summary ? summary.fixed : "–"),
    make("span", "number", summary ? summary.left + summary.unreadable : "–"),
    make("span", "where muted", repository.problem ? visible(repository.problem) : where(repository)),
  );
  const node = make("details", "repository", heading);
  const refresh = () => {
    heading.nextSibling?.remove();
    if (node.open) node.append(inside(repository, matching(repository)));
  };
  node.addEventListener("toggle", refresh);
  return { repository, node, refresh };
}

function applyFilters() {
  const words = chosen("repository").trim().toLowerCase();
  for (const { repository, node, refresh } of rows) {
    node.hidden = !repository.name.toLowerCase().includes(words) ||
      ![repository.status, ""].includes(chosen("status")) ||
      ![...runs(repository), ""].includes(chosen("runs")) ||
      ![...Object.keys(notRead(repository)), ""].includes(chosen("not_read")) ||
      (FINDING_FILTERS.some(chosen) && !matching(repository).length);
    refresh();
  }
  const shown = rows.filter(({ node }) => !node.hidden).length;
  byId("shown").textContent = `${shown} of ${repositories(rows.length)}`;
  byId("nothing").hidden = shown > 0;
  for (const { button, name, value } of toggles) button.setAttribute("aria-pressed", chosen(name) === value);
}

const rows = URGENCY.flatMap((status) => report.repositories.filter((each) => each.status === status)).map(repositoryRow);
drawOverview();
drawChart("releases", Object.entries(report.summary.releases), "No removed API is in use.", releaseColumn);
drawChart("rules", Object.entries(report.summary.rules).slice(0, RULES_IN_CHART), "No rule found anything.", ruleRow);
drawAddOns();
drawNotRead();
fillFilters();
for (const { node } of rows) byId("repositories").append(node);
form.addEventListener("input", applyFilters);
form.addEventListener("change", ({ target }) => target.matches("select") && applyFilters());
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(applyFilters));
applyFilters();
