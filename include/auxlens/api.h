/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AUXLENS_API_H
#define AUXLENS_API_H

/* Marks a function that libauxlens exports.  All other symbols are hidden. */
#ifndef AUXLENS_API
#define AUXLENS_API __attribute__((visibility("default")))
#endif

#endif /* AUXLENS_API_H */
