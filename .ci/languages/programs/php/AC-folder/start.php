<?php
require "twice.php";
echo twice((int) fgets(STDIN));
