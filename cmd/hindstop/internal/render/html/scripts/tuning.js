// Copying each group's recommended policy.

for (const policy of document.querySelectorAll(".policy")) {
  copyOnClick(policy.querySelector("button"), policy.querySelector("pre"));
}
