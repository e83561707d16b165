<?php echo 42 42;
