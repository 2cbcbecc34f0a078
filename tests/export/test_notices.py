import html

import vl_convert

from lib import report, run
from lib.export import notices
from lib.ui.stage import component

HOLDERS = ("University of Washington", "Mike Bostock", "Mapbox", "Cynthia Brewer", "Joachim Wester", "Ariya Hidayat")


def test_the_notices_are_those_of_the_installed_bundle():
    vega, embed = vl_convert.get_vega_version(), vl_convert.get_vega_embed_version()
    assert f"Vega {vega}, Vega-Lite {vl_convert.get_vegalite_versions()[-1]} and vega-embed {embed}." in notices.VEGA
    assert all(holder in notices.VEGA for holder in HOLDERS)


def test_a_report_has_the_notices_if_it_holds_the_script():
    result = run("/svr?n_samples=20")
    assert html.escape(notices.VEGA) in report(result, live=True)
    assert "Bostock" not in report(result)


def test_the_served_script_begins_with_the_notices():
    comment, script = (component.bundle_vega() / "vega.js").read_text(encoding="utf-8").split("*/", 1)
    assert comment == f"/*!\n{notices.VEGA}"
    assert "window.vegaEmbed" in script
