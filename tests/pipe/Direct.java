import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.util.Random;

/** Calls Guava as cost.cpp does through the pipe, and prints the nanoseconds of each batch. */
public final class Direct {
  private static byte[][][] batches(Random random, int count, int size) {
    byte[][][] batches = new byte[count][size][8];
    for (byte[][] batch : batches) {
      for (byte[] key : batch) random.nextBytes(key);
    }
    return batches;
  }

  private static int insert(BloomFilter<byte[]> filter, byte[][] keys) {
    for (byte[] key : keys) filter.put(key);
    return keys.length;
  }

  private static int hits(BloomFilter<byte[]> filter, byte[][] keys) {
    int hits = 0;
    for (byte[] key : keys) hits += filter.mightContain(key) ? 1 : 0;
    return hits;
  }

  /** The arguments are the numbers of batches, of keys in each, and of rounds. */
  public static void main(String[] arguments) {
    int count = Integer.parseInt(arguments[0]), size = Integer.parseInt(arguments[1]);
    Random random = new Random(1);
    byte[][][] stored = batches(random, count, size), absent = batches(random, count, size);
    for (int round = Integer.parseInt(arguments[2]); round > 0; round--) {
      BloomFilter<byte[]> filter = BloomFilter.create(Funnels.byteArrayFunnel(), count * size, 0.01);
      for (int i = 0; i < 2 * count; i++) {
        long start = System.nanoTime();
        int result = i < count ? insert(filter, stored[i]) : hits(filter, absent[i - count]);
        long took = System.nanoTime() - start;
        System.out.println((i < count ? "i " : "q ") + i % count + " " + took + " " + result);
      }
    }
  }
}
