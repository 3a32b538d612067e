package kernel

import "golang.org/x/sys/cpu"

func accelerated() []Set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := Set{Name: "avx2", tile: tileAVX2, gelu: geluAVX2, softmax: softmaxAVX2, widen: widenAVX2}
	if !cpu.X86.HasAVX512F {
		return []Set{avx2}
	}
	avx512 := avx2
	avx512.Name, avx512.tile = "avx512", tileAVX512
	return []Set{avx512, avx2}
}

// tileAVX2 leaves out the second half of the last panel if that is padding, as it is a quarter of a short sentence's work.
func tileAVX2(t tile) {
	if last := t.src.panels - 1; t.src.columns-last*Lanes <= Lanes/2 {
		mul8x8(&t.dst.panel(last)[0], &t.w.Data[0], &t.src.panel(last)[0], &t.w.Bias[0], t.src.rows, t.w.RowStride, t.w.ColumnStride, t.add)
		t.src.panels = last
	}
	tileBy4x16(t)
}

func tileAVX512(t tile) {
	for p := 0; p < t.src.panels; p += 2 {
		src, dst := t.src.panel(p), t.dst.panel(p)
		if p+1 == t.src.panels {
			mul8x16(&dst[0], &t.w.Data[0], &src[0], &t.w.Bias[0], t.src.rows, t.w.RowStride, t.w.ColumnStride, t.add)
		} else {
			mul8x32(&dst[0], &t.w.Data[0], &src[0], &t.w.Bias[0], t.src.rows, t.w.RowStride,
				t.w.ColumnStride, t.add, &t.dst.panel(p + 1)[0], &t.src.panel(p + 1)[0])
		}
	}
}

// These are like mul4x16. mul8x8 takes the first half of a panel, and mul8x32 a second panel.

//go:noescape
func mul8x8(dst, w, src, bias *float32, depth, rowStride, columnStride int, add bool)

//go:noescape
func mul8x16(dst, w, src, bias *float32, depth, rowStride, columnStride int, add bool)

//go:noescape
func mul8x32(dst, w, src, bias *float32, depth, rowStride, columnStride int, add bool, dst2, src2 *float32)

// The first argument of each of these must have a length that is a positive multiple of Lanes.

//go:noescape
func geluAVX2(values []float32)

//go:noescape
func softmaxAVX2(panel []float32, scale float32)

//go:noescape
func widenAVX2(dst []float32, src []byte)
