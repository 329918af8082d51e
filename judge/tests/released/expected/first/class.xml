<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="class/crash.c" tests="1" failures="1" errors="0">
    <properties>
      <property name="verdict" value="RE"/>
      <property name="score" value="0"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="class/crash.c" name="sample" time="0.002"><failure type="RE" message="case 1 of 1: the program exited with code 3">cluedo-judge run class/crash.c --time-limit 5s --memory-limit 128MiB --idle-limit 3s --sandbox on --only sample</failure></testcase>
  </testsuite>
  <testsuite name="class/forgetful.c" tests="17" failures="12" errors="0">
    <properties>
      <property name="verdict" value="QLE"/>
      <property name="score" value="50"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="class/forgetful.c" name="sample" time="0.002"></testcase>
    <testcase classname="class/forgetful.c" name="first-1" time="0.014"></testcase>
    <testcase classname="class/forgetful.c" name="first-2" time="0.015"></testcase>
    <testcase classname="class/forgetful.c" name="first-3" time="0.014"></testcase>
    <testcase classname="class/forgetful.c" name="first-4" time="0.014"></testcase>
    <testcase classname="class/forgetful.c" name="last-1" time="0.027"><failure type="QLE" message="case 1 of 90: 36 theories, over the limit of 20; theory 5 tries weapon 1, the Lead pipe, which theory 1 ruled out">cluedo-judge run class/forgetful.c --time-limit 5s --memory-limit 128MiB --idle-limit 3s --sandbox on --only last-1</failure></testcase>
    <testcase classname="class/forgetful.c" name="last-2" time="0.021"><failure type="QLE" message="case 7 of 90: 24 theories, over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="last-3" time="0.023"><failure type="QLE" message="case 1 of 90: 45 theories, over the limit of 20; theory 5 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="last-4" time="0.026"><failure type="QLE" message="case 3 of 90: 21 theories, over the limit of 20; theory 4 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="random-1" time="0.018"><failure type="QLE" message="case 7 of 90: 25 theories, over the limit of 20; theory 5 tries weapon 1, the Lead pipe, which theory 2 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="random-2" time="0.017"><failure type="QLE" message="case 1 of 90: 24 theories, over the limit of 20; theory 4 tries weapon 1, the Lead pipe, which theory 2 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="random-3" time="0.016"><failure type="QLE" message="case 7 of 90: 24 theories, over the limit of 20; theory 5 tries weapon 1, the Lead pipe, which theory 3 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="random-4" time="0.019"><failure type="QLE" message="case 5 of 90: 27 theories, over the limit of 20; theory 3 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-1" time="0.055"><failure type="QLE" message="case 3 of 100: 64 theories, over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-2" time="0.056"><failure type="QLE" message="case 1 of 100: 63 theories, over the limit of 20; theory 5 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-3" time="0.06"><failure type="QLE" message="case 1 of 100: 48 theories, over the limit of 20; theory 6 tries weapon 1, the Lead pipe, which theory 3 ruled out"></failure></testcase>
    <testcase classname="class/forgetful.c" name="adaptive-4" time="0.064"><failure type="QLE" message="case 1 of 100: 61 theories, over the limit of 20; theory 7 tries weapon 1, the Lead pipe, which theory 1 ruled out"></failure></testcase>
  </testsuite>
  <testsuite name="class/range.c" tests="1" failures="1" errors="0">
    <properties>
      <property name="verdict" value="PE"/>
      <property name="score" value="0"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="class/range.c" name="sample" time="0.002"><failure type="PE" message="case 1 of 1: bad line `? 7 1 1`: the murderer must be in the range 1-6">cluedo-judge run class/range.c --time-limit 5s --memory-limit 128MiB --idle-limit 3s --sandbox on --only sample</failure></testcase>
  </testsuite>
  <testsuite name="class/right.c" tests="17" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="class/right.c" name="sample" time="0.002"></testcase>
    <testcase classname="class/right.c" name="first-1" time="0.013"></testcase>
    <testcase classname="class/right.c" name="first-2" time="0.014"></testcase>
    <testcase classname="class/right.c" name="first-3" time="0.014"></testcase>
    <testcase classname="class/right.c" name="first-4" time="0.014"></testcase>
    <testcase classname="class/right.c" name="last-1" time="0.014"></testcase>
    <testcase classname="class/right.c" name="last-2" time="0.014"></testcase>
    <testcase classname="class/right.c" name="last-3" time="0.014"></testcase>
    <testcase classname="class/right.c" name="last-4" time="0.014"></testcase>
    <testcase classname="class/right.c" name="random-1" time="0.014"></testcase>
    <testcase classname="class/right.c" name="random-2" time="0.014"></testcase>
    <testcase classname="class/right.c" name="random-3" time="0.014"></testcase>
    <testcase classname="class/right.c" name="random-4" time="0.015"></testcase>
    <testcase classname="class/right.c" name="adaptive-1" time="0.027"></testcase>
    <testcase classname="class/right.c" name="adaptive-2" time="0.028"></testcase>
    <testcase classname="class/right.c" name="adaptive-3" time="0.026"></testcase>
    <testcase classname="class/right.c" name="adaptive-4" time="0.026"></testcase>
  </testsuite>
</testsuites>
