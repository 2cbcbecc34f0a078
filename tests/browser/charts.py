"""What a chart has drawn. A canvas has no elements to look at, so this asks Vega's scene graph."""

import time

SCENE = """element => {
    const view = element.chart?.view;
    const surface = element.querySelector('canvas, svg.marks'), found = [];
    if (!view || !surface) return found;
    const walk = (mark, x, y) => {
        for (const item of mark.items) {
            const at = {x: x + (item.x || 0), y: y + (item.y || 0)};
            if (mark.marktype === 'group') item.items.forEach(inner => walk(inner, at.x, at.y));
            else {
                const {row, handle} = item.datum ?? {}, {text, fill} = item;
                found.push({type: mark.marktype, role: mark.role, text, fill, row, handle, ...at});
            }
        }
    };
    const box = surface.getBoundingClientRect(), [x, y] = view.origin(), {left, top} = view.padding();
    walk(view.scenegraph().root, box.x + x + left, box.y + y + top);
    return found;
}"""
COLOURED = """canvas => {
    const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.some((red, at) => at % 4 === 0 && data[at + 3] > 200 && Math.abs(red - data[at + 2]) > 80);
}"""


def charts(page):
    return page.locator("[data-figure]")


def items(chart, role="mark"):
    return [item for item in chart.evaluate(SCENE) if item["role"] == role]


def marks(page):
    """The symbols of the first chart, each with its place in the window."""
    return [item for item in items(charts(page).first) if item["type"] == "symbol"]


def axis_titles(page):
    return " ".join(item["text"] for item in items(charts(page).first, "axis-title")).replace("\u200b", "")


def is_painted(chart):
    canvas = chart.locator("canvas")
    return canvas.first.evaluate(COLOURED) if canvas.count() else chart.locator(".role-mark > *").count() > 0


def until(holds):
    """Wait for a chart to catch up with its page."""
    for _ in range(600):
        if holds():
            return
        time.sleep(0.05)
    raise AssertionError("the chart never got there")
