"""Times a slider in the browser, from its release to the last paint that it causes."""

from statistics import median

from tests.browser.app import settle

# A change counts once it is painted: after the next frame, and for an image after it has loaded.
WATCH = """() => {
    if (window.marks) return;
    const marks = window.marks = {};
    const main = document.querySelector('[data-testid="stMain"]');
    const PICTURE = '[data-testid="stVegaLiteChart"], [data-testid="stImage"]';
    const CONTENT = `${PICTURE}, [data-testid="stMetric"], [data-testid="stMarkdown"], [data-testid="stHtml"]`;
    const waiting = new Set();
    const changed = nodes => {
        for (const part of new Set(nodes.map(node => (node.closest ? node : node.parentElement)?.closest(CONTENT)))) {
            if (!part || !main.contains(part)) continue;
            const first = (part.matches(PICTURE) || part.querySelector('img'))
                && !part.closest('[data-testid="stTabs"]');
            for (const name of first ? ['picture', 'page'] : ['page']) {
                if (waiting.has(name)) continue;
                waiting.add(name);
                const painted = () => { waiting.delete(name); marks[name] = performance.now(); };
                requestAnimationFrame(() => scheduler.postTask(painted, {priority: 'user-blocking'}));
            }
        }
    };
    new MutationObserver(records => changed([...new Set(records.map(record => record.target))])).observe(main, {
        subtree: true, childList: true, characterData: true, attributeFilter: ['d', 'src', 'href', 'transform', 'fill'],
    });
    main.addEventListener('load', event => changed([event.target]), true);
    const clear = CanvasRenderingContext2D.prototype.clearRect;
    CanvasRenderingContext2D.prototype.clearRect = function (...box) {
        changed([this.canvas]);
        clear.apply(this, box);
    };
    addEventListener('pointerup', () => { marks.picture = marks.page = 0; marks.release = performance.now(); }, true);
}"""


def redraw_ms(page, label, places):
    """Median milliseconds to the finished picture and to the finished page.

    The slider goes to each of `places`, from 0 to 1 along its track. The first is a warm-up.
    """
    page.evaluate(WATCH)
    slider = page.get_by_test_id("stSlider").filter(has=page.get_by_text(label, exact=True)).first
    times, seen = [], {slider.get_by_test_id("stSliderThumbValue").inner_text()}
    for place in places:
        track, thumb = slider.bounding_box(), slider.get_by_test_id("stSliderThumbValue").bounding_box()
        height = thumb["y"] + thumb["height"] + 6
        page.mouse.move(thumb["x"] + thumb["width"] / 2, height)
        page.mouse.down()
        page.mouse.move(track["x"] + 6 + place * (track["width"] - 12), height, steps=2)
        page.wait_for_timeout(250)
        page.mouse.up()
        page.wait_for_timeout(400)  # Polling would compete with the work being timed.
        settle(page)
        marks, value = page.evaluate("window.marks"), slider.get_by_test_id("stSliderThumbValue").inner_text()
        if value not in seen and marks["page"]:
            times.append(((marks["picture"] or marks["page"]) - marks["release"], marks["page"] - marks["release"]))
        seen.add(value)
    assert len(times) > 5, f"{label} took too few new values: {seen}"
    return tuple(median(column) for column in zip(*times[1:], strict=True))
