// SPDX-License-Identifier: GPL-2.0
/* Pair the changes of the interrupt flag into windows, and know when not to. */
#include <stdlib.h>
#include <string.h>

#include "analysis/calltree.h"
#include "analysis/edge.h"
#include "analysis/idle.h"
#include "analysis/tally.h"

/* How late perf's estimate of a time can be: with MTC, and with only TSC */
#define MAX_LATE_PERIODS 4
#define MAX_LATE_NS_PER_SAMPLE 250

enum state {
	STATE_NOT_TRACING,
	STATE_ENABLED,
	STATE_WINDOW,
	STATE_HEADLESS, /* in a window whose start is not in the trace */
};

struct lane {
	struct pair key;
	bool known;
	struct cpu_row *row; /* NULL if the lane is left out */
	enum state state;
	enum gap last_gap;
	bool counted; /* interrupts have been off since a window was counted as incomplete */
	uint64_t since; /* the start of the unbroken trace */
	uint64_t now;
	uint64_t position_time;
	uint64_t samples_at_position_time;
	unsigned int nesting; /* NMIs and exceptions within the window */
	struct edge_context context;
	struct calltree *tree;
	struct window window;
};

struct irqsoff {
	const struct setup *setup;
	struct hash lanes;
	struct lane *current;
	struct blame blame;
	struct edge_finder edges;
	struct idle_finder idle;
	struct tally tally;
};

static void *irqsoff_start(const struct setup *setup)
{
	struct irqsoff *irqsoff = xzalloc(sizeof(*irqsoff));

	irqsoff->setup = setup;
	irqsoff->edges.setup = setup;
	irqsoff->idle.setup = setup;
	blame_init(&irqsoff->blame, setup);
	tally_init(&irqsoff->tally, setup, &irqsoff->blame);
	return irqsoff;
}

static inline struct lane *lane_of(struct irqsoff *irqsoff, int32_t cpu, int32_t tid)
{
	uint64_t key = lane_key(cpu, tid);
	struct lane *lane = irqsoff->current;

	if (lane && lane->key.first == key)
		return lane;
	lane = hash_pair(&irqsoff->lanes, key, 0, sizeof(*lane));
	if (!lane->known) {
		lane->known = true;
		lane->row = tally_cpu(&irqsoff->tally, cpu);
		lane->window.cpu = cpu;
	}
	irqsoff->current = lane;
	return lane;
}

static bool is_off(const struct lane *lane)
{
	return lane->state >= STATE_WINDOW;
}

static void count_incomplete(struct irqsoff *irqsoff, struct lane *lane, enum gap gap)
{
	struct window *window = &lane->window;

	window->close = window->open;
	window->close.time = lane->now;
	if (!irqsoff->setup->window && tally_selects(&irqsoff->tally, window))
		tally_incomplete(&irqsoff->tally, window, gap, lane->counted);
	lane->counted = true;
	if (lane->tree)
		calltree_finish(lane->tree, NULL);
	lane->tree = NULL;
}

static void stop_tracing(struct irqsoff *irqsoff, struct lane *lane, enum gap gap)
{
	if (lane->state == STATE_NOT_TRACING)
		return;
	if (is_off(lane))
		count_incomplete(irqsoff, lane, gap);
	tally_traced(&irqsoff->tally, lane->row, lane->since, lane->now);
	lane->state = STATE_NOT_TRACING;
	lane->last_gap = gap;
}

static void move_on(struct lane *lane, const struct sample *sample)
{
	lane->context.position = sample->target ?: sample->ip;
	lane->context.event_type = 0;
	if (lane->position_time != sample->time)
		lane->samples_at_position_time = 0;
	lane->samples_at_position_time++;
	lane->position_time = sample->time;
	lane->now = max_u64(lane->now, sample->time);
}

/* The first sample after a gap tells the state.  If it shows a change, that was in the gap. */
static void start_tracing(struct irqsoff *irqsoff, struct lane *lane, const struct sample *sample)
{
	bool was_off = sample->flags & AUXLENS_FLAG_INTR_DISABLE;
	bool toggles = sample->flags & AUXLENS_FLAG_INTR_TOGGLE;

	lane->since = sample->time;
	lane->now = sample->time;
	lane->nesting = 0;
	if (was_off == toggles) {
		lane->state = STATE_ENABLED;
		lane->counted = false;
		return;
	}
	lane->state = STATE_HEADLESS;
	lane->window.open = (struct edge){
		.time = sample->time,
		.task = program_task(irqsoff->setup->program, sample),
	};
	lane->window.nr_frames = 0;
	lane->window.idle = false;
}

static void read_stack(struct irqsoff *irqsoff, struct window *window, const struct sample *sample)
{
	bool is_first = true;

	window->frames[0] = window->open.place;
	window->nr_frames = 1;
	for (size_t i = 0; i < sample->nr_callchain && window->nr_frames < MAX_FRAMES; i++) {
		uint64_t ip = sample->callchain[i];
		struct place *place;

		if (ip >= (uint64_t)PERF_CONTEXT_MAX)
			continue;
		if (is_first) {
			is_first = false;
			continue;
		}
		place = program_place(irqsoff->setup->program, &window->open.task, ip);
		if (blame_is_stale(&irqsoff->blame, place))
			continue;
		window->frame_ips[window->nr_frames] = ip;
		window->frames[window->nr_frames++] = place;
	}
}

static void open_window(struct irqsoff *irqsoff, struct lane *lane, const struct sample *sample)
{
	const struct setup *setup = irqsoff->setup;
	struct window *window = &lane->window;
	char id[WINDOW_ID_SIZE];

	if (is_off(lane))
		count_incomplete(irqsoff, lane, GAP_NOT_TRACED);
	lane->state = STATE_WINDOW;
	lane->counted = false;
	lane->nesting = 0;
	window->number++;
	window->idle = false;
	edge_find(&irqsoff->edges, &lane->context, sample, &window->open);
	read_stack(irqsoff, window, sample);
	if ((sample->flags & AUXLENS_FLAG_BRANCH) && sample->target)
		window->handler = program_place(setup->program, &window->open.task, sample->target);
	else
		window->handler = window->open.cause == CAUSE_SYSCALL ? window->open.place : NULL;

	if (setup->window) {
		window_id(window, id);
		if (!strcmp(id, setup->window))
			lane->tree = calltree_start(setup, window);
	}
}

/*
 * Without CYC, perf gives a return to user space an estimated time, which is late.
 * The sample before is a better end, unless that is longer ago than any such error.
 */
static uint64_t closing_time(const struct setup *setup, const struct lane *lane,
			     const struct sample *sample)
{
	uint64_t max_late = setup->resolution_ns ?
				    MAX_LATE_PERIODS * setup->resolution_ns :
				    MAX_LATE_NS_PER_SAMPLE * lane->samples_at_position_time;

	if (setup->has_cyc || !is_kernel_address(sample->ip) || !sample->target ||
	    is_kernel_address(sample->target))
		return sample->time;
	return elapsed(lane->now, sample->time) <= max_late ? lane->now : sample->time;
}

static void close_window(struct irqsoff *irqsoff, struct lane *lane, const struct sample *sample)
{
	struct window *window = &lane->window;
	struct calltree *tree = lane->tree;

	edge_find(&irqsoff->edges, &lane->context, sample, &window->close);
	edge_settle(&irqsoff->edges, &window->open);
	window->frames[0] = window->open.place;
	window->close.time = closing_time(irqsoff->setup, lane, sample);
	window->idle |= !window->close.task.tid && idle_ends_at(window->close.place);

	if (tree || (!irqsoff->setup->window && tally_selects(&irqsoff->tally, window)))
		tally_window(&irqsoff->tally, lane->row, window);
	if (tree)
		calltree_finish(tree, window);
	lane->tree = NULL;
}

static void change_flag(struct irqsoff *irqsoff, struct lane *lane, const struct sample *sample)
{
	if (!(sample->flags & AUXLENS_FLAG_INTR_DISABLE)) {
		open_window(irqsoff, lane, sample);
		return;
	}
	if (lane->state == STATE_WINDOW) {
		close_window(irqsoff, lane, sample);
	} else if (lane->state == STATE_HEADLESS) {
		lane->now = closing_time(irqsoff->setup, lane, sample);
		count_incomplete(irqsoff, lane, lane->last_gap);
	}
	lane->state = STATE_ENABLED;
	lane->counted = false;
}

static void note_event(struct lane *lane, const struct sample *sample)
{
	struct edge_context *context = &lane->context;

	context->event_type = sample->event_type;
	context->vector = sample->vector;
	context->event_ip = sample->ip;
	if (is_off(lane) && sample->event_type == CFE_INTR) {
		lane->nesting++;
	} else if (lane->nesting && sample->event_type == CFE_IRET) {
		lane->nesting--;
		context->event_type = 0;
	}
}

static void look_for_sleep(struct irqsoff *irqsoff, struct lane *lane, const struct sample *sample)
{
	struct window *window = &lane->window;

	if (!window->idle && sample->ip &&
	    (elapsed(lane->position_time, sample->time) >= MIN_SLEEP_NS || !sample->tid))
		window->idle = idle_between(&irqsoff->idle, &window->open.task,
					    lane->context.position, sample->ip);
}

static void follow(struct irqsoff *irqsoff, struct lane *lane, const struct sample *sample)
{
	if (begins_trace(sample)) {
		/* The same change comes again as a branch. */
		if (sample->kind == SAMPLE_IFLAG)
			return;
		stop_tracing(irqsoff, lane, GAP_NOT_TRACED);
	}
	if (lane->state == STATE_NOT_TRACING) {
		start_tracing(irqsoff, lane, sample);
	} else {
		if (is_off(lane))
			look_for_sleep(irqsoff, lane, sample);
		if (sample->kind == SAMPLE_IFLAG && (sample->flags & AUXLENS_FLAG_INTR_TOGGLE))
			change_flag(irqsoff, lane, sample);
		else if (lane->tree && sample->kind == SAMPLE_BRANCH)
			calltree_branch(lane->tree, sample);
	}
	move_on(lane, sample);
}

static void irqsoff_sample(void *analysis, const struct sample *sample)
{
	struct irqsoff *irqsoff = analysis;
	struct lane *lane;

	/* Other events of the recording come with no flags, and not in step with the trace. */
	if (sample->kind == SAMPLE_OTHER || (sample->kind == SAMPLE_BRANCH && !sample->flags))
		return;
	lane = lane_of(irqsoff, sample->cpu, sample->tid);
	if (!lane->row)
		return;
	switch (sample->kind) {
	case SAMPLE_BRANCH:
	case SAMPLE_IFLAG:
		follow(irqsoff, lane, sample);
		break;
	case SAMPLE_EVENT:
		note_event(lane, sample);
		break;
	case SAMPLE_MWAIT:
		lane->window.idle |= is_off(lane);
		break;
	case SAMPLE_TICK:
		/* It has no address while tracing is off. */
		if (sample->ip)
			lane->now = max_u64(lane->now, sample->time);
		break;
	default:
		break;
	}
}

static void irqsoff_gap(void *analysis, int32_t cpu, int32_t tid, enum gap gap)
{
	stop_tracing(analysis, lane_of(analysis, cpu, tid), gap);
}

static void irqsoff_finish(void *analysis)
{
	struct irqsoff *irqsoff = analysis;
	struct lane *lane;

	for (size_t cursor = 0; (lane = hash_next(&irqsoff->lanes, &cursor));)
		stop_tracing(irqsoff, lane, GAP_TRACE_END);
	tally_finish(&irqsoff->tally);
	blame_free(&irqsoff->blame);
	edge_finder_free(&irqsoff->edges);
	idle_finder_free(&irqsoff->idle);
	hash_clear(&irqsoff->lanes, free);
	free(irqsoff);
}

const struct analysis_ops irqsoff_analysis = {
	.kind = &irqsoff_kind,
	.start = irqsoff_start,
	.sample = irqsoff_sample,
	.gap = irqsoff_gap,
	.finish = irqsoff_finish,
};
