"""Times what a hand causes in the browser. A change counts once it is painted."""

from statistics import median

from tests.browser import hands
from tests.browser.app import settle

WATCH = """() => {
    const marks = window.marks = {pictures: []};
    const painted = note => requestAnimationFrame(
        () => scheduler.postTask(() => note(performance.now()), {priority: 'user-blocking'}));
    const changed = () => painted(now => marks.page = now);
    const watch = (selector, options, then) =>
        new MutationObserver(then).observe(document.querySelector(selector), options);
    const main = '[data-testid="stMain"]', app = '[data-test-script-state]';
    watch(main, {subtree: true, childList: true, characterData: true, attributeFilter: ['src']}, changed);
    document.querySelector(main).addEventListener('load', changed, true);
    watch(app, {attributeFilter: ['data-test-script-state']}, ([{target}]) => {
        if (target.dataset.testScriptState == 'notRunning') marks.run ||= performance.now();
    });
    watch('body', {attributeFilter: ['data-stage']}, () => {
        const {stage} = document.body.dataset, {input} = marks;
        if (stage == 'playing') painted(now => marks.pictures.push([input, now]));
        if (stage == 'settled') changed();
    });
    addEventListener('input', () => { marks.input = performance.now(); }, true);
    addEventListener('pointerup', () => { marks.run = marks.page = 0; marks.release = performance.now(); }, true);
}"""


def _release(page):
    """Let go. Returns the milliseconds to the last paint, and to that or the end of the server's run."""
    page.mouse.up()
    page.wait_for_timeout(350)  # Polling would compete with the work being timed.
    settle(page)
    marks = page.evaluate("window.marks")
    return marks["page"] - marks["release"], max(marks["page"], marks["run"]) - marks["release"]


def pictures(page):
    """For each picture since the last call: when its value was reached, and when it was painted."""
    page.wait_for_timeout(50)
    return page.evaluate("marks.pictures.splice(0)")


def port_ms(page):
    """The median time from releasing Streamlit's own slider to the new image."""
    page.evaluate(WATCH)
    slider, times = page.get_by_test_id("stSlider"), []
    for place in (0.5, 0.2, 0.8, 0.35, 0.65, 0.1, 0.9, 0.42):
        track, thumb = slider.bounding_box(), slider.get_by_test_id("stSliderThumbValue").bounding_box()
        height = thumb["y"] + thumb["height"] + 6
        page.mouse.move(thumb["x"] + thumb["width"] / 2, height)
        page.mouse.down()
        page.mouse.move(track["x"] + place * track["width"], height, steps=2)
        times.append(_release(page)[0])
    return median(times[1:])


def held(page, label):
    """Sweep a slider over all its stops and back: the median milliseconds to a picture, and pictures a second."""
    page.evaluate(WATCH)
    places = hands.grab(page, label)
    settle(page)
    for place in places:
        page.mouse.move(*place)
        hands.until_playing(page)
    waits = [shown - reached for reached, shown in pictures(page)]
    for place in [*places[-2::-1], *places[1:]]:
        page.mouse.move(*place)
    swept = dict(map(tuple, pictures(page)))
    page.mouse.move(*places[len(places) // 2])
    _release(page)
    return median(waits), (len(swept) - 1) / (max(swept.values()) - min(swept.values())) * 1000


def released_ms(page, label):
    """The median time from letting go at a new stop until all on the screen is final."""
    times = []
    for share in (0.3, 0.6, 0.2, 0.7, 0.4):
        places = hands.grab(page, label)
        page.mouse.move(*places[round(share * len(places))], steps=2)
        page.wait_for_timeout(100)
        times.append(_release(page)[1])
    return median(times)


def refits_a_second(page, mark):
    """Drag a mark back and forth, to a new place each time."""
    page.evaluate(WATCH)
    page.mouse.move(mark["x"], mark["y"])
    page.mouse.down()
    for step in range(150):
        page.mouse.move(mark["x"] + 10 + abs(step % 60 - 30) * 3, mark["y"] + step / 3 - 25)
    shown = [painted for _reached, painted in pictures(page)]
    _release(page)
    return (len(shown) - 1) / (shown[-1] - shown[0]) * 1000
