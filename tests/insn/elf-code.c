// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "elf-code.h"

void visit_code(const char *path, void (*visit)(const struct code *code))
{
	int fd = open(path, O_RDONLY);
	Elf_Scn *scn = NULL;
	size_t names;
	Elf *elf;

	if (fd < 0)
		err(1, "%s", path);
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (!elf || elf_getshdrstrndx(elf, &names))
		errx(1, "%s: %s", path, elf_errmsg(-1));

	while ((scn = elf_nextscn(elf, scn))) {
		struct code code = { .file = path };
		GElf_Shdr header;
		Elf_Data *data;

		if (!gelf_getshdr(scn, &header) || !(header.sh_flags & SHF_EXECINSTR))
			continue;
		data = elf_getdata(scn, NULL);
		code.section = elf_strptr(elf, names, header.sh_name);
		if (!data || !data->d_buf || !code.section)
			errx(1, "%s: cannot read section %zu", path, elf_ndxscn(scn));
		code.bytes = data->d_buf;
		code.size = data->d_size;
		code.address = header.sh_addr;
		visit(&code);
	}
	elf_end(elf);
	close(fd);
}
