<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="class/right.c" tests="17" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="class/right.c" name="sample" time="0.002"></testcase>
    <testcase classname="class/right.c" name="first-1" time="0.013"></testcase>
    <testcase classname="class/right.c" name="first-2" time="0.013"></testcase>
    <testcase classname="class/right.c" name="first-3" time="0.014"></testcase>
    <testcase classname="class/right.c" name="first-4" time="0.013"></testcase>
    <testcase classname="class/right.c" name="last-1" time="0.014"></testcase>
    <testcase classname="class/right.c" name="last-2" time="0.012"></testcase>
    <testcase classname="class/right.c" name="last-3" time="0.013"></testcase>
    <testcase classname="class/right.c" name="last-4" time="0.014"></testcase>
    <testcase classname="class/right.c" name="random-1" time="0.014"></testcase>
    <testcase classname="class/right.c" name="random-2" time="0.013"></testcase>
    <testcase classname="class/right.c" name="random-3" time="0.013"></testcase>
    <testcase classname="class/right.c" name="random-4" time="0.015"></testcase>
    <testcase classname="class/right.c" name="adaptive-1" time="0.026"></testcase>
    <testcase classname="class/right.c" name="adaptive-2" time="0.026"></testcase>
    <testcase classname="class/right.c" name="adaptive-3" time="0.026"></testcase>
    <testcase classname="class/right.c" name="adaptive-4" time="0.026"></testcase>
  </testsuite>
</testsuites>
