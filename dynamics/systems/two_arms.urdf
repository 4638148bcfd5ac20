<?xml version="1.0"?>
<!-- Two arms on a waist: the smallest interesting tree. The figures are illustrative.
     The battery hangs on a fixed joint, and its mass still counts. Its inertial frame is turned, and so is its tensor. -->
<robot name="two arms">
  <link name="base"/>
  <link name="torso">
    <inertial><origin xyz="0 0 0.25"/><mass value="8"/><inertia ixx="0.25" iyy="0.2" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="waist" type="revolute">
    <parent link="base"/><child link="torso"/><origin xyz="0 0 0.3"/><axis xyz="0 0 1"/>
    <limit lower="-2.6" upper="2.6" effort="40" velocity="3"/>
  </joint>
  <link name="battery">
    <inertial><origin rpy="0 0 0.5236"/><mass value="3"/><inertia ixx="0.01" iyy="0.02" izz="0.025" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="strap" type="fixed"><parent link="torso"/><child link="battery"/><origin xyz="-0.15 0 0.25"/></joint>

  <link name="left_upper">
    <inertial><origin xyz="0.15 0 0"/><mass value="2"/><inertia ixx="0.002" iyy="0.016" izz="0.016" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="left_shoulder" type="revolute">
    <parent link="torso"/><child link="left_upper"/><origin xyz="0 0.25 0.5"/><axis xyz="0 -1 0"/>
    <limit lower="-2.6" upper="2.6" effort="30" velocity="3"/>
  </joint>
  <link name="left_forearm">
    <inertial><origin xyz="0.15 0 0"/><mass value="1"/><inertia ixx="0.001" iyy="0.008" izz="0.008" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="left_elbow" type="revolute">
    <parent link="left_upper"/><child link="left_forearm"/><origin xyz="0.3 0 0"/><axis xyz="0 -1 0"/>
    <limit lower="-2.6" upper="2.6" effort="15" velocity="3"/>
  </joint>
  <link name="left_hand"/>
  <joint name="left_wrist" type="fixed"><parent link="left_forearm"/><child link="left_hand"/><origin xyz="0.3 0 0"/></joint>

  <link name="right_upper">
    <inertial><origin xyz="0.15 0 0"/><mass value="2"/><inertia ixx="0.002" iyy="0.016" izz="0.016" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="right_shoulder" type="revolute">
    <parent link="torso"/><child link="right_upper"/><origin xyz="0 -0.25 0.5"/><axis xyz="0 -1 0"/>
    <limit lower="-2.6" upper="2.6" effort="30" velocity="3"/>
  </joint>
  <link name="right_forearm">
    <inertial><origin xyz="0.15 0 0"/><mass value="1"/><inertia ixx="0.001" iyy="0.008" izz="0.008" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="right_elbow" type="revolute">
    <parent link="right_upper"/><child link="right_forearm"/><origin xyz="0.3 0 0"/><axis xyz="0 -1 0"/>
    <limit lower="-2.6" upper="2.6" effort="15" velocity="3"/>
  </joint>
  <link name="right_hand"/>
  <joint name="right_wrist" type="fixed"><parent link="right_forearm"/><child link="right_hand"/><origin xyz="0.3 0 0"/></joint>
</robot>
