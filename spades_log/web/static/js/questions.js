// A tap that the table is asked about before it is recorded.
// The table may move on behind the dialog, so an answer keeps the version of the tap that raised it.
function askTheTable(question, tap) {
  const answered = [...(tap.command.answered || []), question.key];
  const choices = question.answers.map(({ words, fields, go: address }, place) => {
    const action = () => {
      if (address && tap.command.do === "new") go(address);
      else if (address) (history.pushState(null, "", address), arrive());
      else if (fields) send({ ...tap, command: { ...tap.command, ...fields, answered } });
    };
    return [words, action, place === 0 ? "main" : ""];
  });
  showDialog(question.title, question.text, choices, true);
  $("refusal-scores").hidden = !question.scores.length;
  $("refusal-scores").tBodies[0].replaceChildren(...question.scores.map((cells) => {
    const row = document.createElement("tr");
    row.append(...cells.map((textContent, place) => Object.assign(document.createElement(place ? "td" : "th"), { textContent })));
    return row;
  }));
}
