"""What a person does and sees on the page."""


def open_phrase(page, phrase):
    page.fill("#search", phrase)
    page.locator("#detail .chips button", has_text=phrase).first.click()


def submit(page, field, text):
    page.fill(field, text)
    page.keyboard.press("Enter")


def tree_on(page):
    """Each node's parent and counts, as the page shows them."""
    page.fill("#search", "")
    return page.evaluate(
        """Object.fromEntries([...document.querySelectorAll("#tree .row")].map((row) => [
          row.querySelector(".link").textContent,
          [row.parentElement.parentElement.closest("li")?.querySelector(".link").textContent ?? "",
           ...[...row.querySelectorAll(".figure")].map((each) => Number(each.textContent))],
        ]))"""
    )


def tree_of(result):
    columns = "parent", "reviews", "criticising", "praising"
    return {row["topic"]: [row[name] for name in columns] for row in result.by_topic}


def download(page, path):
    with page.expect_download() as started:
        page.click("#download")
    started.value.save_as(path)
    return path
