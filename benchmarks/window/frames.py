"""From a click or a drag to the painted surface, beside scikit-learn with matplotlib."""

import statistics

from benchmarks import peer
from benchmarks.measure import heading, line, ms
from benchmarks.window.driver import Driver, two_lines
from svmviz.scene.points import MAX_POINTS

RUNS = 5
CLICKS, MOVES = 8, 40  # in each run
MOST_FOR_PEER = 20_000  # points. With more, ours is set beside the peer's time for the fewest.
COUNTS = (200, 2000, 20_000, 100_000, MAX_POINTS)

driver = Driver()
heading(
    f"Click and drag, medians of {RUNS} runs", "Points", "Peer", "Click", "Ratio", "Drag", "Ratio"
)
for count in COUNTS:
    peer_count = count if count <= MOST_FOR_PEER else COUNTS[0]
    peer_scene = two_lines(peer_count)
    driver.load(two_lines(min(count, MAX_POINTS - RUNS * CLICKS)))  # The clicks need room.
    # The two take turns, so that both meet the same noise.
    runs = [
        (peer.frame_time(peer_scene, budget=0.3), driver.clicks(CLICKS), driver.drag_support(MOVES))
        for _ in range(RUNS)
    ]
    theirs, click, drag = map(statistics.median, zip(*runs, strict=True))
    note = "" if peer_count == count else f" (at {peer_count} points)"
    line(
        f"{count:,}",
        ms(theirs) + note,
        ms(click),
        f"{theirs / click:.1f}×",
        ms(drag),
        f"{theirs / drag:.1f}×",
    )

heading("A drag at 2,000 points, by type", "Type", "Peer", "Ours", "Ratio")
for kind in peer.NAMES:
    scene = two_lines(2000, type=kind)
    theirs = peer.frame_time(scene)
    driver.load(scene)
    drag = driver.drag_support()
    line(kind, ms(theirs), ms(drag), f"{theirs / drag:.1f}×")
driver.close()
