// The question for a chat model, with or without quotations.

function drawQuestion() {
  $("quote-reviews").parentElement.hidden = !data.quotes;
  $("question").value = data.questions[Number($("quote-reviews").checked)];
}
