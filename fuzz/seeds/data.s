; A seed with data, sections, symbols and relocations.
1:	s_cbranch_scc0 1f
	s_branch 1b
1:	s_add_u32 s0, s0, table@rel32@lo+4
	s_addc_u32 s1, s1, outside@gotpcrel32@hi+12
	s_movk_i32 s2, (end - 1b) & 0xff
	.balignl 16, 0xbf800000, 12
end:	.pushsection .data.rel.ro,"aw",@progbits
	.weak outside
	.hidden table
	.type table,@object
table:	.quad table+8, outside, end-.
	.size table, .-table
	.float 1.5, -inf, 0x1.8p3
	.double 1e300
	.asciz "a\n\x41\101", "b"
	.uleb128 300, 'a'
	.sleb128 -(1 << 40) / 3
	.fill 2, 4, ~0
	.org 128, 1
	.popsection
	.section .init_array.101,#alloc,#write
	.quad end
	.previous
	.comm shared, 64, 16
	.lcomm own, 8
	.irpc digit, 56
	.ifnc \digit, 5
	.short 1\digit /* a comment */ // another
	.endif
	.endr
	.set "odd name", alignto(totalnumvgprs(1, 2), extrasgprs(1, 0, 1) + 1)
