# SPDX-License-Identifier: GPL-2.0
"""Record Intel PT from an emulated guest.  See Documentation/recorder.md."""
