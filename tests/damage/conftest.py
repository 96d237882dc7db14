# SPDX-License-Identifier: GPL-2.0
import pytest


@pytest.fixture(params=("6.12", "mainline"))
def base(request):
    """The 5.10 series leaves the reading of files as it is."""
    return request.param
