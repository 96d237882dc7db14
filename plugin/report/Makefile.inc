# SPDX-License-Identifier: GPL-2.0

$(PLUGIN_OUT)/obj/report/html.o: plugin/report/page.css plugin/report/page.js
