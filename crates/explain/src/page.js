// A click on a source line, an instruction, a figure or the chart marks the same place in all of them.
for (const section of document.querySelectorAll("details")) {
  const instructions = [...section.querySelectorAll(".assembly > div")];
  const area = section.querySelector(".area");

  function choose(line, instruction, clickedPane) {
    section.querySelectorAll(".chosen").forEach(row => row.classList.remove("chosen"));
    const rows = line ? [...section.querySelectorAll(`.pane > [data-line="${line}"]`)] : [];
    if (instruction) rows.unshift(instruction);
    rows.forEach(row => row.classList.add("chosen"));
    for (const pane of section.querySelectorAll(".pane")) {
      const first = rows.find(row => row.parentNode === pane);
      if (first && pane !== clickedPane) pane.scrollTop = first.offsetTop - pane.clientHeight / 2;
    }
    const index = instructions.indexOf(rows.find(row => row.parentNode.classList.contains("assembly")));
    const x = ((index + 0.5) / instructions.length) * area.width.baseVal.value;
    section.querySelector(".cursor").setAttribute("d", index < 0 ? "" : `M${x} 0v${area.height.baseVal.value}`);
  }

  section.addEventListener("click", event => {
    const row = event.target.closest("[data-instruction], [data-line], .assembly > div");
    let instruction;
    if (event.target === area) {
      const box = area.getBoundingClientRect();
      instruction = instructions[Math.floor(((event.clientX - box.left) / box.width) * instructions.length)];
    } else if (row) {
      instruction = row.matches(".assembly > div") ? row : instructions[row.dataset.instruction];
    }
    if (instruction || row) choose((instruction ?? row).dataset.line, instruction, row?.closest(".pane"));
  });
}
