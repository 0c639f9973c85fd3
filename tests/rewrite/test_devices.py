"""Errors that devices report, read from messages that the real libraries decode. Only the transport is a stand-in."""

import io
import json
from types import SimpleNamespace

import gpsd
import numpy as np
import pytest
from pymavlink.dialects.v20 import common as mavlink
from pyubx2 import GET, UBXMessage
from rosbags.typesys import Stores, get_typestore

from tests.rewrite.programs import fix

# A value of 4.3 is above 4 with enough evidence at sigma 0.1, and not at sigma 1. Zero means that it isn't known.
SIGMAS = pytest.mark.parametrize(("sigma", "passes"), [(0.1, "True"), (1.0, "False"), (0.0, "True")])

# A message's type, the field that is compared, and the field and position of its variance.
ROS_FIELDS = [
    ("nav_msgs/msg/Odometry", "pose.pose.position.y", "pose.covariance", 7),
    ("nav_msgs/msg/Odometry", "twist.twist.angular.z", "twist.covariance", 35),
    ("geometry_msgs/msg/PoseWithCovarianceStamped", "pose.pose.position.x", "pose.covariance", 0),
    ("sensor_msgs/msg/Imu", "linear_acceleration.z", "linear_acceleration_covariance", 8),
    ("sensor_msgs/msg/NavSatFix", "altitude", "position_covariance", 8),
    ("sensor_msgs/msg/Temperature", "temperature", "variance", None),
]


def blank_message(store, kind):
    """A message from ROS's own definitions, with every field zero or empty."""
    layout = get_typestore(store)

    def blank(description):
        form, detail = description
        if form.name == "BASE":
            return "" if detail[0] == "string" else 0
        if form.name == "NAME":
            return layout.types[detail](**{name: blank(each) for name, each in layout.fielddefs[detail][1]})
        return np.zeros(detail[1] if form.name == "ARRAY" else 0)

    return layout.types[kind](**{name: blank(each) for name, each in layout.fielddefs[kind][1]})


def put(message, path, value, position=None):
    *owners, last = path.split(".")
    for name in owners:
        message = getattr(message, name)
    if position is None:
        assert hasattr(message, last)
        setattr(message, last, value)
    else:
        getattr(message, last)[position] = value


def ros_decision(install, kind, field, message):
    package, _, name = kind.split("/")
    install("rospy", Subscriber=lambda topic, kind, callback: callback(message))
    install(f"{package}.msg", **{name: type(message)})
    return fix(f"""
        import rospy
        from {package}.msg import {name}
        class Robot:
            def __init__(self):
                self.latest = 0.0
                rospy.Subscriber("topic", {name}, self.on_message)
            def on_message(self, msg):
                self.latest = msg.{field}
            def is_high(self):
                return self.latest > 4
        print(Robot().is_high())
        """).prints()


@SIGMAS
@pytest.mark.parametrize("store", [Stores.ROS1_NOETIC, Stores.ROS2_HUMBLE])
@pytest.mark.parametrize(("kind", "field", "variances", "position"), ROS_FIELDS)
def test_a_ros_covariance(install, store, kind, field, variances, position, sigma, passes):
    message = blank_message(store, kind)
    put(message, field, 4.3)
    put(message, variances, sigma**2, position)
    if kind.endswith("NavSatFix"):
        message.position_covariance_type = message.COVARIANCE_TYPE_DIAGONAL_KNOWN
    assert ros_decision(install, kind, field, message) == [passes]


def test_a_ros_covariance_of_minus_one_leaves_the_plain_decision(install):
    message = blank_message(Stores.ROS2_HUMBLE, "sensor_msgs/msg/Imu")
    message.linear_acceleration.z, message.linear_acceleration_covariance[[0, 8]] = 4.3, (-1, 1)
    assert ros_decision(install, "sensor_msgs/msg/Imu", "linear_acceleration.z", message) == ["True"]


@SIGMAS
def test_a_ublox_receivers_speed_accuracy(tmp_path, sigma, passes):
    log = tmp_path / "walk.ubx"
    log.write_bytes(UBXMessage("NAV", "NAV-PVT", GET, gSpeed=4300, sAcc=int(sigma * 1000)).serialize())
    result = fix(f"""
        from pyubx2 import UBXReader
        with open({str(log)!r}, "rb") as stream:
            raw, report = UBXReader(stream).read()
        speed = report.gSpeed / 1000
        print(speed > 4)
        """)
    assert result.prints() == [passes]


@SIGMAS
def test_gpsds_speed_error(monkeypatch, sigma, passes):
    report = {"mode": 2, "lat": 1.0, "lon": 2.0, "speed": 4.3, "time": ""} | ({"eps": 1.96 * sigma} if sigma else {})
    answer = json.dumps({"class": "POLL", "active": 1, "tpv": [report], "sky": [{}]})
    monkeypatch.setattr(gpsd, "gpsd_stream", SimpleNamespace(write=len, flush=int, readline=lambda: answer))
    assert fix("import gpsd\npacket = gpsd.get_current()\nprint(packet.hspeed > 4)\n").prints() == [passes]


@SIGMAS
def test_an_autopilots_speed_accuracy(monkeypatch, sigma, passes):
    wire = io.BytesIO()
    mavlink.MAVLink(wire).gps_raw_int_send(0, 3, 0, 0, 0, 100, 100, 430, 0, 9, vel_acc=int(sigma * 1000))
    [message] = mavlink.MAVLink(None).parse_buffer(wire.getvalue())
    link = SimpleNamespace(recv_match=lambda **wanted: message)
    monkeypatch.setattr("pymavlink.mavutil.mavlink_connection", lambda device: link)
    result = fix("""
        from pymavlink import mavutil
        link = mavutil.mavlink_connection("/dev/ttyUSB0")
        report = link.recv_match(type="GPS_RAW_INT", blocking=True)
        print(report.vel / 100 > 4)
        """)
    assert result.prints() == [passes]
