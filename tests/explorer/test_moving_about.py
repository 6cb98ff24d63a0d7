"""Keys, fingers, tabs and the Back button."""

import pytest
from playwright.sync_api import expect
from visiting import DESK, PHONE, expect_heading, only_chromium, random_model, rows

import w2v_cli


def picture(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def test_typing_clicking_and_going_back(visit, demo):
    page = visit(demo)
    box, back = page.get_by_label("Find a word"), page.get_by_role("button", name="Back")
    expect(back).to_be_disabled()
    expect(back).to_have_css("opacity", "0.4")
    box.press_sequentially("prin")
    offered = {option.get_attribute("value") for option in page.locator("option").all()}
    assert offered == {"prince", "princess"}
    box.fill("qeuen")
    page.get_by_role("button", name="Show", exact=True).click()
    expect_heading(page, "“qeuen” is not among")
    page.get_by_role("link", name="queen", exact=True).click()
    expect_heading(page, "Nearest to “queen”")
    expect(page).to_have_title("Nearest to “queen” · A map of words")
    expect(page.locator("li mark")).to_have_text(["queen"] * 3)
    nearest = rows(page)[0][0]
    page.locator("tbody a").first.press("Enter")
    expect_heading(page, f"“{nearest}”")
    expect(page.get_by_role("heading", level=2)).to_be_focused()
    back.click()
    expect_heading(page, "“queen”")
    page.get_by_role("button", name="Forward").click()
    expect_heading(page, f"“{nearest}”")
    expect(page.get_by_role("button", name="Forward")).to_be_disabled()
    for heading in ("Nearest to “queen”", "“qeuen”", "For example"):
        back.click()
        expect_heading(page, heading)
    expect(back).to_be_disabled()


def test_the_very_word_is_offered_first(visit, tmp_path):
    page = visit(w2v_cli.explore(random_model(["warm", "toward", "war"]), tmp_path / "a.html"))
    page.get_by_label("Find a word").press_sequentially("war")
    offered = [option.get_attribute("value") for option in page.locator("option").all()]
    assert offered == ["war", "warm", "toward"]


def test_each_tab_keeps_its_question_and_what_was_typed(visit, demo):
    page = visit(demo, "#from=man&to=woman")
    page.get_by_label("Place these").fill("king, que")
    page.get_by_role("link", name="Neighbours").click()
    page.get_by_label("Find a word").fill("cat")
    page.get_by_role("button", name="Show", exact=True).click()
    expect_heading(page, "“cat”")
    page.get_by_role("link", name="Axis").click()
    expect_heading(page, "From “man” to “woman”")
    expect(page.get_by_label("Place these")).to_have_value("king, que")
    page.get_by_role("link", name="Neighbours").click()
    expect_heading(page, "Nearest to “cat”")


def test_the_picture_moves_and_its_address_brings_the_view_back(visit, demo):
    page = visit(demo, "#word=king&at=0_0_1")
    expect(page.get_by_text("Arrow keys move the picture")).to_be_visible()
    seen = [picture(page)]
    page.mouse.move(900, 300)
    for move in (
        lambda: page.mouse.wheel(0, -300),
        lambda: (page.mouse.down(), page.mouse.move(800, 350, steps=3), page.mouse.up()),
        lambda: page.locator("canvas").press("ArrowLeft"),
        lambda: page.get_by_role("button", name="Zoom out").click(),
    ):
        move()
        page.wait_for_timeout(100)
        assert picture(page) not in seen
        seen.append(picture(page))
    page.wait_for_timeout(300)
    again = visit(demo, page.evaluate("location.hash"))
    expect_heading(again, "“king”")
    assert picture(again) != seen[0]


@only_chromium
def test_copying_the_link(visit, demo):
    page = visit(demo, "#word=king", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Zoom in").click()
    page.get_by_role("button", name="Copy link").click()
    assert page.evaluate("navigator.clipboard.readText()").endswith(
        "king&at=0.0000000_0.0000000_1.80"
    )


@only_chromium
def test_on_a_phone_one_finger_scrolls_and_two_move_the_map(visit, demo):
    page = visit(demo, "#at=0_0_2", viewport=PHONE, has_touch=True, is_mobile=True)
    screen = page.context.new_cdp_session(page)

    def swipe(*places):
        for kind, y in [("touchStart", 540), *(("touchMove", y) for y in (520, 480, 440))]:
            fingers = [{"x": x, "y": y, "id": x} for x in places]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(100, 260)
    page.wait_for_function("() => !location.hash.endsWith('0_0_2')")
    x, y, zoom = map(float, page.url.partition("at=")[2].split("_"))
    height = page.locator("canvas").bounding_box()["height"]
    assert (x, y, zoom) == pytest.approx((0, -100 / (2 * 0.94 * height), 2), abs=0.01)
    assert page.evaluate("scrollY") == 0
    swipe(180)
    page.wait_for_function("() => scrollY > 30")


def test_the_right_button_picks_nothing(visit, demo):
    page = visit(demo, "#word=KING")
    page.locator("canvas").click(button="right")  # the word is at the centre
    page.wait_for_timeout(400)
    assert page.evaluate("location.hash") == "#word=KING"


@pytest.mark.parametrize(
    "screen", [PHONE, {"width": 320, "height": 568}, {"width": 1200, "height": 750}]
)
def test_the_answer_and_the_tools_are_in_view_and_nothing_is_cut_off(
    visit, model, tmp_path, screen
):
    path = w2v_cli.explore(dict.fromkeys("abc", model), tmp_path / "a.html", frequent=60)
    page = visit(path, viewport=screen)
    page.get_by_label("Find a word").fill("the")
    page.get_by_role("button", name="Show", exact=True).click()
    expect_heading(page, "Nearest to “the”")
    tools = [page.get_by_role("button", name=name) for name in ("Back", "Copy link", "Save table")]
    for part in (page.locator("tbody tr").nth(4), *tools):
        expect(part).to_be_in_viewport(ratio=0.99)
    overflow = (
        "[...document.querySelectorAll('html, #answer')].map(e => e.scrollWidth - e.clientWidth)"
    )
    assert page.evaluate(overflow) == [0, 0]
    page.get_by_role("link", name="Changes").click()
    expect_heading(page, "Changed most")
    assert page.evaluate(overflow) == [0, 0]


@only_chromium
def test_in_a_notebook_a_question_does_not_scroll_the_notebook(visit, demo, tmp_path):
    (notebook := tmp_path / "notebook.html").write_text(
        f'<meta charset="utf-8">{demo._repr_html_()}<p style="height: 3000px">', "utf-8"
    )
    page = visit(notebook, viewport=DESK)
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Clusters").click()
    expect_heading(frame, "clusters of")
    page.wait_for_timeout(200)
    assert page.evaluate("scrollY") == 0
    frame.get_by_role("button", name="Copy link").click()
    expect(frame.get_by_role("status")).to_contain_text("address of the page’s file: #clusters=")
    page.faults.clear()  # the browser notes that the frame may not use the clipboard
