object Main { def main( }
