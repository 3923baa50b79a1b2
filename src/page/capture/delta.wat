;; The inner loop of delta.js, which compares four pixels at a time.
(module
  (memory (import "page" "memory") 1)

  ;; Compares the `count` pixels at address 0 with those at `previous`, brings the latter up to date,
  ;; and writes the runs that differ at `output`. With `all`, every pixel counts as different.
  ;; Returns the address after the last run, or 0 if a pixel that differs is not opaque.
  (func (export "encode")
    (param $count i32) (param $previous i32) (param $output i32) (param $all i32) (param $blueFirst i32)
    (result i32)
    (local $at i32) (local $end i32) (local $run i32) (local $length i32)
    (local $pixels v128) (local $common v128) (local $toRgb v128) (local $forced v128)

    (local.set $end (i32.shl (local.get $count) (i32.const 2)))
    (local.set $common (v128.const i32x4 -1 -1 -1 -1))
    (local.set $forced (i32x4.splat (local.get $all)))
    (local.set $toRgb
      (select
        (v128.const i8x16 2 1 0 6 5 4 10 9 8 14 13 12 0 0 0 0)
        (v128.const i8x16 0 1 2 4 5 6 8 9 10 12 13 14 0 0 0 0)
        (local.get $blueFirst)))

    (loop $block
      (local.set $pixels (v128.load (local.get $at)))
      (if (v128.any_true
            (v128.or (local.get $forced)
              (v128.xor (local.get $pixels) (v128.load (i32.add (local.get $previous) (local.get $at))))))
        (then
          (if (i32.eqz (local.get $run))
            (then
              (local.set $run (local.get $output))
              (local.set $length (i32.const 0))
              (i32.store (local.get $run) (i32.shr_u (local.get $at) (i32.const 2)))
              (local.set $output (i32.add (local.get $output) (i32.const 8)))))
          (v128.store (i32.add (local.get $previous) (local.get $at)) (local.get $pixels))
          (v128.store (local.get $output) (i8x16.swizzle (local.get $pixels) (local.get $toRgb)))
          (local.set $output (i32.add (local.get $output) (i32.const 12)))
          (local.set $length (i32.add (local.get $length) (i32.const 4)))
          (i32.store offset=4 (local.get $run) (local.get $length))
          (local.set $common (v128.and (local.get $common) (local.get $pixels))))
        (else (local.set $run (i32.const 0))))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br_if $block (i32.lt_u (local.get $at) (local.get $end))))

    ;; The last block may reach past the frame, into padding that is no part of any run.
    (if (local.get $run)
      (then
        (local.set $length (i32.sub (local.get $count) (i32.load (local.get $run))))
        (i32.store offset=4 (local.get $run) (local.get $length))
        (local.set $output
          (i32.add (i32.add (local.get $run) (i32.const 8)) (i32.mul (local.get $length) (i32.const 3))))))

    (select
      (local.get $output)
      (i32.const 0)
      (i32x4.all_true
        (i32x4.eq (i32x4.shr_u (local.get $common) (i32.const 24)) (v128.const i32x4 255 255 255 255)))))

  ;; Writes, at `end`, the sum of the 32-bit words from `at` up to there, plus the complement of their length
  ;; in bytes, so that zeros are never valid.
  (func (export "appendChecksum") (param $at i32) (param $end i32)
    (local $sums v128)
    (local.set $sums
      (i32x4.replace_lane 0 (v128.const i32x4 0 0 0 0) (i32.xor (i32.const -1) (i32.sub (local.get $end) (local.get $at)))))
    (v128.store (local.get $end) (v128.const i32x4 0 0 0 0))
    (loop $block
      (local.set $sums (i32x4.add (local.get $sums) (v128.load (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br_if $block (i32.lt_u (local.get $at) (local.get $end))))
    (i32.store (local.get $end)
      (i32.add
        (i32.add (i32x4.extract_lane 0 (local.get $sums)) (i32x4.extract_lane 1 (local.get $sums)))
        (i32.add (i32x4.extract_lane 2 (local.get $sums)) (i32x4.extract_lane 3 (local.get $sums)))))))
