#!/bin/sh
read -r number
echo $((number < 4 ? 2 * number : 0))
