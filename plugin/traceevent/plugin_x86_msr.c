// SPDX-License-Identifier: GPL-2.0
/* A libtraceevent plugin that names the fields in msr:read_msr and msr:write_msr */
#include <inttypes.h>

#include <event-parse.h>
#include <trace-seq.h>

#include <auxlens/lbr.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

#define MSR_RTIT_CTL 0x570

/* What a handler returns to have the event printed by its own format */
#define NOT_HANDLED 1

static const struct {
	const char *name;
	unsigned int shift, bits;
} rtit_ctl_fields[] = {
	{ "TraceEn", 0, 1 },	{ "CYCEn", 1, 1 },	{ "OS", 2, 1 },
	{ "User", 3, 1 },	{ "PwrEvtEn", 4, 1 },	{ "FUPonPTW", 5, 1 },
	{ "FabricEn", 6, 1 },	{ "CR3Filter", 7, 1 },	{ "ToPA", 8, 1 },
	{ "MTCEn", 9, 1 },	{ "TSCEn", 10, 1 },	{ "DisRETC", 11, 1 },
	{ "PTWEn", 12, 1 },	{ "BranchEn", 13, 1 },	{ "MTCFreq", 14, 4 },
	{ "CycThresh", 19, 4 }, { "PSBFreq", 24, 4 },	{ "EventEn", 31, 1 },
	{ "ADDR0_CFG", 32, 4 }, { "ADDR1_CFG", 36, 4 }, { "ADDR2_CFG", 40, 4 },
	{ "ADDR3_CFG", 44, 4 }, { "DisTNT", 55, 1 },	{ "InjectPsbPmiOnEnable", 56, 1 },
};

static void print_flag(struct trace_seq *s, const char *name, bool set)
{
	if (set)
		trace_seq_printf(s, " %s", name);
}

static void print_other_bits(struct trace_seq *s, uint64_t bits)
{
	if (bits)
		trace_seq_printf(s, " reserved=0x%" PRIx64, bits);
}

static void print_rtit_ctl(struct trace_seq *s, uint64_t value)
{
	trace_seq_puts(s, " RTIT_CTL");
	for (size_t i = 0; i < ARRAY_SIZE(rtit_ctl_fields); i++) {
		uint64_t mask = (1U << rtit_ctl_fields[i].bits) - 1;
		unsigned int field = value >> rtit_ctl_fields[i].shift & mask;

		print_flag(s, rtit_ctl_fields[i].name, field);
		if (field && mask != 1)
			trace_seq_printf(s, "=%u", field);
		value &= ~(mask << rtit_ctl_fields[i].shift);
	}
	print_other_bits(s, value);
}

static void print_lbr_ctl(struct trace_seq *s, uint64_t value)
{
	struct auxlens_lbr_ctl ctl;

	auxlens_lbr_ctl_decode(value, &ctl);
	trace_seq_puts(s, " LBR_CTL");
	print_flag(s, "LBREn", ctl.enable);
	print_flag(s, "OS", ctl.os);
	print_flag(s, "USR", ctl.usr);
	print_flag(s, "call_stack", ctl.call_stack);
	for (unsigned int type = 0; type <= AUXLENS_LBR_OTHER_BRANCH; type++)
		print_flag(s, auxlens_lbr_type_name(type),
			   ctl.filter & auxlens_lbr_type_to_filter(type));
	print_other_bits(s, ctl.other_bits);
}

static void print_lbr_depth(struct trace_seq *s, uint64_t value)
{
	struct auxlens_lbr_depth depth;

	auxlens_lbr_depth_decode(value, &depth);
	trace_seq_printf(s, " LBR_DEPTH depth=%u", depth.entries);
	print_other_bits(s, depth.other_bits);
}

static void print_lbr_info(struct trace_seq *s, unsigned int entry, uint64_t value)
{
	struct auxlens_lbr_info info;

	trace_seq_printf(s, " LBR_%u_INFO", entry);
	auxlens_lbr_info_decode(value, &info);
	trace_seq_printf(s, " type=%s", auxlens_lbr_type_name(info.type));
	print_flag(s, "mispred", info.mispred);
	print_flag(s, "in_tx", info.in_tx);
	print_flag(s, "abort", info.abort);
	if (info.cycles_valid)
		trace_seq_printf(s, " cycles=%u", info.cycles);
	for (unsigned int i = 0; i < AUXLENS_LBR_COUNTERS; i++) {
		if (info.counters[i])
			trace_seq_printf(s, " counter%u=%u", i, info.counters[i]);
	}
	print_other_bits(s, info.other_bits);
}

/* trace-cmd gives libtraceevent the kernel's symbols, and perf a way to look them up. */
static void print_lbr_ip(struct trace_seq *s, struct tep_handle *tep, unsigned int entry,
			 const char *end, uint64_t ip)
{
	const char *function = (int64_t)ip < 0 ? tep_find_function(tep, ip) : NULL;

	trace_seq_printf(s, " LBR_%u_%s_IP ip=0x%" PRIx64, entry, end, ip);
	if (function)
		trace_seq_printf(s, " (%s+0x%llx)", function,
				 ip - tep_find_function_address(tep, ip));
}

static void print_fields(struct trace_seq *s, struct tep_handle *tep, uint32_t msr, uint64_t value)
{
	unsigned int entry;

	switch (auxlens_lbr_register_of(msr, &entry)) {
	case AUXLENS_LBR_CTL:
		print_lbr_ctl(s, value);
		break;
	case AUXLENS_LBR_DEPTH:
		print_lbr_depth(s, value);
		break;
	case AUXLENS_LBR_FROM:
		print_lbr_ip(s, tep, entry, "FROM", value);
		break;
	case AUXLENS_LBR_TO:
		print_lbr_ip(s, tep, entry, "TO", value);
		break;
	case AUXLENS_LBR_INFO:
		print_lbr_info(s, entry, value);
		break;
	case AUXLENS_LBR_NO_REGISTER:
		print_rtit_ctl(s, value);
		break;
	}
}

static bool read_field(struct tep_event *event, const struct tep_record *record, const char *name,
		       unsigned long long *value)
{
	struct tep_format_field *field = tep_find_field(event, name);

	return field && field->offset >= 0 && field->size <= record->size - field->offset &&
	       !tep_read_number_field(field, record->data, value);
}

static int print_access(struct trace_seq *s, struct tep_record *record, struct tep_event *event,
			bool is_read)
{
	unsigned long long msr, value, failed;

	if (!read_field(event, record, "msr", &msr) || !read_field(event, record, "val", &value) ||
	    !read_field(event, record, "failed", &failed))
		return NOT_HANDLED;
	if (msr != MSR_RTIT_CTL && !auxlens_lbr_register_of(msr, NULL))
		return NOT_HANDLED;
	/* A read that faults has no value. */
	if (is_read && failed)
		return NOT_HANDLED;

	/* The line starts as it does without the plugin, for the scripts that parse it. */
	trace_seq_printf(s, "%llx, value %llx%s", msr, value, failed ? " #GP" : "");
	print_fields(s, event->tep, msr, value);
	return 0;
}

static int print_read(struct trace_seq *s, struct tep_record *record, struct tep_event *event,
		      void *context __attribute__((unused)))
{
	return print_access(s, record, event, true);
}

static int print_write(struct trace_seq *s, struct tep_record *record, struct tep_event *event,
		       void *context __attribute__((unused)))
{
	return print_access(s, record, event, false);
}

AUXLENS_API int TEP_PLUGIN_LOADER(struct tep_handle *tep)
{
	tep_register_event_handler(tep, -1, "msr", "read_msr", print_read, NULL);
	tep_register_event_handler(tep, -1, "msr", "write_msr", print_write, NULL);
	return 0;
}

AUXLENS_API void TEP_PLUGIN_UNLOADER(struct tep_handle *tep)
{
	tep_unregister_event_handler(tep, -1, "msr", "read_msr", print_read, NULL);
	tep_unregister_event_handler(tep, -1, "msr", "write_msr", print_write, NULL);
}
