"""What a cluster's user relies on: plans, checkpoints, and scaling."""

from statistics import median

from measure import MIB, Bench


def plans(bench: Bench) -> None:
    output = bench.scratch / "planned.h5"
    for job in ("gram", "fit", "pca"):
        options = ["--job", job, "--ranks", bench.launcher.ranks, "-o", output]
        planned = bench.launcher.on(1).gramtile("plan", bench.data, *options).summary
        real = bench.launcher.gramtile(job, bench.data, "-o", output)
        output.unlink()
        memory = planned["memory_bytes_per_rank"] / max(real.peaks)
        time = planned["estimated_seconds"] / real.seconds
        print(
            f"plan of {job}: {memory:.2f} times its {max(real.peaks) / MIB:.0f} MiB, "
            f"{time:.2f} times its {real.seconds:.1f} s",
            flush=True,
        )


def checkpoints(bench: Bench) -> None:
    """A job that saves at every step shows what one save costs."""
    output = bench.scratch / "saved.h5"
    for name, options in (
        ("gram", []),
        ("fit", ["-k", "tanimoto(wl_oa(h=2))", "--solver", "iterative"]),
    ):
        times = []
        for seconds in (300, 0) * 2:
            times.append(
                bench.launcher.gramtile(
                    name, bench.data, *options, "--checkpoint-seconds", seconds, "-o", output
                ).seconds
            )
            output.unlink()
        print(
            f"{name}: {min(times[::2]):.2f} s by default, "
            f"{min(times[1::2]):.2f} s with a checkpoint at every step",
            flush=True,
        )


def traffic(bench: Bench) -> None:
    output = bench.scratch / "traffic.h5"
    for ranks in (1, 2, 4, 9, 16):
        options = ["-k", "tanimoto(wl(h=3))", "--head", 10000]
        side = int(ranks**0.5)
        run = bench.launcher.on(ranks).gramtile(
            "fit", bench.data, *options, "-o", output, "--force"
        )
        sent, largest = (run.summary[key] / MIB for key in ("sent_bytes", "largest_message_bytes"))
        beside = (max(run.peaks) - 8 * 10000**2 / ranks) / MIB
        print(
            f"fit on {side}x{ranks // side}: a rank sends {sent:.1f} MiB, "
            f"at most {largest:.1f} at once, "
            f"and holds {beside:.0f} MiB beside its share of the matrix",
            flush=True,
        )


def scaling(bench: Bench) -> None:
    output = bench.scratch / "scaled.h5"
    layouts = {"1 core": (1, 1), "2 ranks": (2, 1), "2 threads": (1, 2)}
    sets = [
        (bench.data, "wl(h=5)"),
        (bench.sets / "DD.zip", "wl(h=5)"),
        (bench.sets / "REDDIT-BINARY.zip", "wl(h=5)"),
        (bench.sets / "PROTEINS", "graph_hopper"),
    ]
    for data, kernel in sets:
        times: dict[str, list[float]] = {name: [] for name in layouts}
        for name, (ranks, threads) in [*layouts.items()] * 3:
            options = ["-k", kernel, "--threads", threads, "--dtype", "float32", "-o", output]
            times[name].append(
                bench.launcher.on(ranks).gramtile("gram", data, *options).kernel_seconds
            )
            output.unlink()
        one, *others = (median(values) for values in times.values())
        print(
            f"{kernel}, {data.stem}: {one:.3f} s on 1 core; "
            f"{one / others[0]:.2f} times faster as 2 ranks, {one / others[1]:.2f} as 2 threads",
            flush=True,
        )
