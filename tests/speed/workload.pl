# SPDX-License-Identifier: GPL-2.0
# A program with a large code footprint: Perl's compiler, regular expressions, hashes,
# sorting, formatting and packing.  The guest has no modules.
# The argument is the number of rounds.
my (%count, @records);
for my $round (1 .. $ARGV[0]) {
	my $text = join " ", map { sprintf "%s%d=%.3f", chr(97 + $_ % 26), $_ * $round, sqrt $_ } 1 .. 8;
	$count{lc $1} += $2 while $text =~ /\b([a-z]\d+)=(\d+(?:\.\d+)?)/gi;
	my $code = eval "sub { my \@x = \@_; local \$_ = \$x[0] x 2; tr/a-f/A-F/; s/(\\d)/\$1+$round/e; \$_ }";
	push @records, { key => $code->(substr $text, 0, 9), packed => pack("NnA4w", $round, 7, $text, 300) };
	my @fields = (unpack("NnA4w", $records[-1]{packed}), split /[= ]/, ucfirst reverse $text);
	@records = (sort { $a->{key} cmp $b->{key} } @records)[0 .. 9] if @records > 20;
	eval { die { code => $round, when => scalar gmtime $round } if grep { /^\d+$/ } @fields };
	delete @count{(sort keys %count)[0 .. 19]} if keys %count > 60;
}
