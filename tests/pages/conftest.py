from unittest.mock import patch

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager


@pytest.fixture(autouse=True, scope="package")
def no_search_for_components():
    """Each AppTest would read the metadata of every installed package. Our one component is not found that way."""
    with patch.object(BidiComponentManager, "discover_and_register_components"):
        yield
