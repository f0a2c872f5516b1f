// The question for a chat model, with or without quotations.

function drawQuestion() {
  $("question").value = data.questions[Number($("quote-reviews").checked)];
  $("copied").textContent = "";
}

async function copyQuestion() {
  try {
    await navigator.clipboard.writeText($("question").value);
    $("copied").textContent = "Copied.";
  } catch {
    $("question-details").open = true;
    $("question").select();
    $("copied").textContent = "The browser would not copy it. It is selected below: copy it by hand.";
  }
}
