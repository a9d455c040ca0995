"""Prints PedPy's mean density and speed in a rectangle of a trajectory file, as JSON.

Usage: pedpy_traffic.py FILE X0 Y0 X1 Y1 FIRST_FRAME LAST_FRAME
"""

import json
import sys
from pathlib import Path

import pedpy

# Seconds before and after a frame over which a speed is taken.
SPEED_WINDOW: float = 0.2


def traffic(path: Path, corners: list[float], first: int, last: int) -> list[float]:
    x0, y0, x1, y1 = corners
    area = pedpy.MeasurementArea([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    tracks = pedpy.load_trajectory(trajectory_file=path)
    speeds = pedpy.compute_individual_speed(
        traj_data=tracks,
        frame_step=round(SPEED_WINDOW * tracks.frame_rate),
        speed_calculation=pedpy.SpeedCalculation.BORDER_SINGLE_SIDED,
    )
    density = pedpy.compute_classic_density(traj_data=tracks, measurement_area=area)
    speed = pedpy.compute_mean_speed_per_frame(traj_data=tracks, individual_speed=speeds, measurement_area=area)
    frames = density.merge(speed, on="frame").query(f"{first} <= frame <= {last}")
    return [float(frames.density.mean()), float(frames[frames.density > 0].speed.mean())]


if __name__ == "__main__":
    print(json.dumps(traffic(Path(sys.argv[1]), [float(word) for word in sys.argv[2:6]], int(sys.argv[6]), int(sys.argv[7]))))
